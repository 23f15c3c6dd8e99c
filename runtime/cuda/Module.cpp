#include "runtime/cuda/Module.h"

#include "runtime/loader/Log.h"

namespace opencuda::cudart {

using loader::driver;

void Module::addManagedVariable(void **hostPointer, const char *name) {
  std::scoped_lock lock(mutex_);
  managed_.push_back({hostPointer, name});
}

const char *Module::managedVariableAt(const void *address) {
  std::scoped_lock lock(mutex_);
  for (const ManagedVariable &variable : managed_)
    if (managedHome_ && *variable.hostPointer == address)
      return variable.name;
  return nullptr;
}

Status Module::load(const Context &context, CUmodule &module) {
  std::scoped_lock lock(mutex_);
  // A kernel's first launch may be captured, and its image must load all the same.
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  TRY(driver().cuThreadExchangeStreamCaptureMode(&mode));
  Status status = loadImage(context, module);
  TRY(driver().cuThreadExchangeStreamCaptureMode(&mode));
  TRY(status);
  return bindManagedVariables(context, module);
}

Status Module::unload(const Context &context) {
  std::scoped_lock lock(mutex_);
  if (managedHome_ == context)
    managedHome_.reset();
  auto loaded = inProgramContexts_.extract(context.instance);
  return loaded ? driver().cuModuleUnload(loaded.mapped()) : CUDA_SUCCESS;
}

Status Module::loadImage(const Context &context, CUmodule &module) {
  if (!context.isPrimary && inProgramContexts_.contains(context.instance)) {
    module = inProgramContexts_[context.instance];
    return cudaSuccess;
  }
  auto loaded = context.isPrimary ? binary_.module(*context.device)
                                  : binary_.loadIntoCurrentContext(*context.device);
  if (!loaded)
    return loaded.error();
  module = *loaded;
  if (!context.isPrimary)
    inProgramContexts_[context.instance] = module;
  return cudaSuccess;
}

Status Module::bindManagedVariables(const Context &context, CUmodule module) {
  if (managed_.empty() || managedHome_ == context)
    return cudaSuccess;

  // Each load gets its own copy of the variables, and the host can follow only one of them.
  bool homeIsLive = managedHome_ && (!managedHome_->isPrimary ||
                                     managedHome_->instance == managedHome_->device->generation());
  if (homeIsLive) {
    loader::printErrorOnce(std::string("the file that defines __managed__ variable '") +
                           managed_.front().name + "' is in use on " +
                           managedHome_->device->label() +
                           " and cannot be used in a second context; use cudaMallocManaged");
    return cudaErrorNotSupported;
  }
  for (const ManagedVariable &variable : managed_) {
    CUdeviceptr address = 0;
    TRY(driver().cuModuleGetGlobal(&address, nullptr, module, variable.name));
    *variable.hostPointer = reinterpret_cast<void *>(address);
  }
  managedHome_ = context;
  return cudaSuccess;
}

} // namespace opencuda::cudart
