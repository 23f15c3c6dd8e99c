// Loading modules: an image is accepted only if the posed device could run it.
#include "runtime/vgpu/api/Module.h"

#include "offload/image/Fatbin.h"
#include "offload/image/Selection.h"
#include "runtime/loader/VirtualDriver.h"
#include "runtime/vgpu/api/Stream.h"
#include "runtime/vgpu/check/Checker.h"

#include <elf.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

namespace opencuda::vgpu::api {
namespace {

/// What compilers put in front of the fatbin that they register.
struct FatbinWrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const void *fatbin;
};
constexpr std::string_view wrapperMagic = "\xb1\x43\x62\x46";

[[clang::no_destroy]] Handles<CUmodule, LoadedModule> modules("module");

bool isSet(const char *variable) {
  const char *value = std::getenv(variable);
  return value && std::string_view(value) == "1";
}

image::JitPolicy jitPolicy() {
  return {.forced = isSet("CUDA_FORCE_PTX_JIT"), .disabled = isSet("CUDA_DISABLE_PTX_JIT")};
}

template <typename T> Checked<T> asImage(Result<T> result) {
  if (!result)
    return fail(CUDA_ERROR_INVALID_IMAGE, result.error().message);
  return std::move(*result);
}

CUresult requireRunnable(const image::Image &image, const Device &device, CUresult otherwise) {
  if (image::runsOn(image.kind, image.arch, device.arch().sm))
    return CUDA_SUCCESS;
  return fail(otherwise, image.label() + " does not run on " + device.arch().name());
}

CUresult requireWithinLimits(const Module &code, const targets::Limits &limits) {
  for (const Kernel &kernel : code.kernels())
    if (kernel.staticSharedBytes > limits.sharedBytesPerBlock)
      return fail(CUDA_ERROR_INVALID_PTX,
                  kernel.name + " declares " + std::to_string(kernel.staticSharedBytes) +
                      " shared bytes, and at most " + std::to_string(limits.sharedBytesPerBlock) +
                      " can be static");
  return CUDA_SUCCESS;
}

void release(const LoadedModule &module) {
  removeFunctions(module);
  for (const AllocationPointer &allocation : module.variables)
    removeAllocation(*allocation);
}

CUresult loadCode(LoadedModule &module, std::string_view ptx) {
  const auto allocateVariables = [&](MemoryKind kind, std::size_t bytes,
                                     std::size_t alignment) -> std::optional<DeviceAddress> {
    const std::size_t slack = alignment > allocationAlignment ? alignment : 0;
    const auto allocation = allocate(
        *module.context, kind == MemoryKind::Device ? Residence::Device : Residence::Managed,
        std::max<std::size_t>(bytes + slack, 1));
    if (!allocation)
      return std::nullopt;
    module.variables.emplace_back(*allocation)->ofModule = true;
    const DeviceAddress address = (*allocation)->address;
    return slack ? (address + slack - 1) / slack * slack : address;
  };
  auto code = Module::load(ptx, allocateVariables);
  if (!code)
    return fail(statusFor(code.error().kind), code.error().message);
  module.code = std::move(*code);
  return requireWithinLimits(*module.code, module.context->device.limits());
}

Checked<ModulePointer> instantiate(const ContextPointer &context, std::string_view ptx,
                                   unsigned binarySm,
                                   std::span<const image::KernelResources> kernels) {
  context->flushOutput();
  const auto module = std::make_shared<LoadedModule>();
  module->context = context;
  module->binarySm = binarySm;
  if (const CUresult status = loadCode(*module, ptx)) {
    release(*module);
    return status;
  }
  addFunctions(module, kernels);
  check::showToDebugger(*module->code);
  modules.add(module, module->handle);
  return module;
}

Checked<ModulePointer> loadPtx(const ContextPointer &context, std::string_view ptx) {
  TRY(requireCompilable(context->device, ptx));
  return instantiate(context, ptx, context->device.arch().sm, {});
}

Checked<ModulePointer> loadCubin(const ContextPointer &context, std::string_view cubin,
                                 std::string_view ptx) {
  const image::Image image = TRY(asImage(image::readBareImage(cubin)));
  if (image.kind != image::Kind::Cubin)
    return fail(CUDA_ERROR_INVALID_IMAGE, "the image is not a cubin");
  TRY(requireRunnable(image, context->device, CUDA_ERROR_NO_BINARY_FOR_GPU));
  const auto kernels = TRY(asImage(image::readKernels(cubin)));
  if (ptx.empty())
    return unsupported("running " + image.label() + " without the PTX that it was assembled from");
  return instantiate(context, ptx, image.arch.sm, kernels);
}

CUresult statusForMissing(image::NoImage::Cause cause) {
  switch (cause) {
  case image::NoImage::Cause::DriverTooOld:
    return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  case image::NoImage::Cause::JitDisabled:
    return CUDA_ERROR_JIT_COMPILATION_DISABLED;
  default:
    return CUDA_ERROR_NO_BINARY_FOR_GPU;
  }
}

Checked<image::Choice> choose(std::span<const image::Image> images, const Device &device,
                              image::JitPolicy policy) {
  const auto choice = image::selectImage(
      images, {device.ordinal, device.name(), device.arch().sm, driverVersion}, policy);
  if (!choice)
    return fail(statusForMissing(choice.error().cause), choice.error().message);
  return *choice;
}

Checked<ModulePointer> loadFatbin(const ContextPointer &context, std::string_view fatbin) {
  const auto images = TRY(asImage(image::readFatbin(fatbin)));
  const image::Choice choice = TRY(choose(images, context->device, jitPolicy()));
  const std::string chosen = TRY(asImage(choice.image->contents()));
  if (choice.image->kind == image::Kind::Ptx)
    return loadPtx(context, chosen);
  std::string ptx;
  if (const image::Image *source = image::findSourcePtx(images, *choice.image))
    ptx = TRY(asImage(source->contents()));
  return loadCubin(context, chosen, ptx);
}

CUresult load(CUmodule *module, std::string_view bytes) {
  const ContextPointer context = TRY(currentContext());
  TRY(requireOutput(module));
  return give(module, TRY(loadModule(context, bytes))->handle);
}

/// Fills a log, where the options ask for it, and puts its length in place of its capacity.
void writeLog(std::span<const CUjit_option> options, void **values, CUjit_option bufferOption,
              CUjit_option sizeOption, const std::string &text) {
  const size_t buffer = std::ranges::find(options, bufferOption) - options.begin();
  const size_t size = std::ranges::find(options, sizeOption) - options.begin();
  if (buffer == options.size() || size == options.size() || !values[buffer])
    return;
  const auto capacity = static_cast<unsigned>(addressOf(values[size]));
  std::snprintf(static_cast<char *>(values[buffer]), capacity, "%s", text.c_str());
  values[size] = reinterpret_cast<void *>(std::min<size_t>(text.size(), capacity));
}

Checked<ModulePointer> findModule(CUmodule handle) {
  ModulePointer module = TRY(modules.find(handle));
  TRY(module->context->status());
  return module;
}

} // namespace

std::string_view imageAt(const void *data) {
  const auto *text = static_cast<const char *>(data);
  const std::string_view magic(text, strnlen(text, sizeof(std::uint32_t)));
  if (magic == wrapperMagic)
    return image::fatbinAt(static_cast<const FatbinWrapper *>(data)->fatbin);
  if (image::isFatbin(magic))
    return image::fatbinAt(data);
  return magic == ELFMAG ? image::cubinAt(data) : text;
}

Checked<std::string> readImageFile(const char *path) {
  TRY(require(path, "the path is null"));
  const std::ifstream file(path, std::ios::binary);
  if (!file)
    return fail(CUDA_ERROR_FILE_NOT_FOUND, std::string("cannot read ") + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

CUresult requireCompilable(const Device &device, std::string_view ptx) {
  const image::Image image = TRY(asImage(image::readBareImage(ptx)));
  if (jitPolicy().disabled)
    return fail(CUDA_ERROR_JIT_COMPILATION_DISABLED, "CUDA_DISABLE_PTX_JIT is set");
  if (image.ptxVersion > targets::newestPtxFor(driverVersion))
    return fail(CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                "PTX " + image.ptxVersion.text() + " is newer than this driver");
  return requireRunnable(image, device, CUDA_ERROR_INVALID_PTX);
}

Checked<std::string> ptxFor(const Device &device, std::string_view fatbin) {
  const auto images = TRY(asImage(image::readFatbin(fatbin)));
  return asImage(TRY(choose(images, device, {.forced = true})).image->contents());
}

Checked<ModulePointer> loadModule(const ContextPointer &context, std::string_view bytes) {
  if (image::isFatbin(bytes))
    return loadFatbin(context, bytes);
  return bytes.starts_with(ELFMAG) ? loadCubin(context, bytes, {}) : loadPtx(context, bytes);
}

void removeModule(const LoadedModule &module) {
  release(module);
  modules.remove(module.handle);
}

Checked<CUfunction> functionNamed(const LoadedModule &module, const char *name) {
  TRY(require(name, "the name is null"));
  const Kernel *kernel = module.code->findKernel(name);
  if (!kernel)
    return fail(CUDA_ERROR_NOT_FOUND, std::string("the module has no kernel ") + name);
  return module.functions[kernel - module.code->kernels().data()];
}

Checked<const Global *> findGlobal(const LoadedModule &module, const char *name) {
  TRY(require(name, "the name is null"));
  if (const Global *global = module.code->findGlobal(name))
    return global;
  return fail(CUDA_ERROR_NOT_FOUND, std::string("the module has no variable ") + name);
}

CUresult giveGlobal(CUdeviceptr *pointer, size_t *bytes, const Global &global) {
  giveIfWanted(pointer, global.address);
  giveIfWanted(bytes, global.bytes);
  return require(pointer || bytes, "nothing is asked for");
}

Checked<JitOptions> readJitOptions(unsigned count, const CUjit_option *names, void **values) {
  TRY(require(!count || (names && values), "the options are null"));
  const JitOptions options = {{names, count}, values};
  for (const CUjit_option name : options.names)
    TRY(require(name < CU_JIT_NUM_OPTIONS, "there is no such option"));
  return options;
}

CUresult JitOptions::log(CUresult status) const {
  writeLog(names, values, CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
  writeLog(names, values, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
           status ? thisThread().lastError : "");
  return status;
}

void removeModules(const Context &context) {
  modules.removeIf([&](const LoadedModule &module) {
    if (module.context.get() == &context)
      release(module);
    return module.context.get() == &context;
  });
}

extern "C" {

CUresult opencudaVgpuLoadCubin(CUmodule *module, const void *cubin, size_t size, const char *ptx) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  TRY(require(module && cubin, "the module or the cubin is null"));
  return give(
      module,
      TRY(loadCubin(context, {static_cast<const char *>(cubin), size}, ptx ? ptx : ""))->handle);
}

CUresult cuModuleLoadData(CUmodule *module, const void *data) {
  ENTER();
  TRY(require(data, "the image is null"));
  return load(module, imageAt(data));
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *fatbin) {
  return cuModuleLoadData(module, fatbin);
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *data, unsigned count,
                            CUjit_option *options, void **values) {
  return TRY(readJitOptions(count, options, values)).log(cuModuleLoadData(module, data));
}

CUresult cuModuleLoad(CUmodule *module, const char *path) {
  ENTER();
  return load(module, TRY(readImageFile(path)));
}

CUresult cuModuleUnload(CUmodule handle) {
  ENTER();
  const ModulePointer module = TRY(modules.find(handle));
  const CUresult status = synchronize(*module->context);
  removeModule(*module);
  return status;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule handle, const char *name) {
  ENTER();
  const ModulePointer module = TRY(findModule(handle));
  return give(function, TRY(functionNamed(*module, name)));
}

CUresult cuModuleGetFunctionCount(unsigned *count, CUmodule handle) {
  ENTER();
  return give(count, TRY(findModule(handle))->functions.size());
}

CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned most, CUmodule handle) {
  ENTER();
  const ModulePointer module = TRY(findModule(handle));
  TRY(requireOutput(functions));
  std::copy_n(module->functions.begin(), std::min<size_t>(most, module->functions.size()),
              functions);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr *pointer, size_t *bytes, CUmodule handle, const char *name) {
  ENTER();
  const ModulePointer module = TRY(findModule(handle));
  return giveGlobal(pointer, bytes, *TRY(findGlobal(*module, name)));
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode) {
  ENTER();
  return give(mode, CU_MODULE_LAZY_LOADING);
}
}

} // namespace opencuda::vgpu::api
