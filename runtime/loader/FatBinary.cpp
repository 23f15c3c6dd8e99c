#include "runtime/loader/FatBinary.h"

#include "runtime/loader/ContextScope.h"
#include "runtime/loader/Log.h"
#include "runtime/loader/ModuleLoading.h"

#include <set>

namespace opencuda::loader {
namespace {

struct Registry {
  std::mutex mutex;
  std::set<const FatBinary *> members;
};

Registry &registry() {
  static auto *instance = new Registry;
  return *instance;
}

Result<CUmodule, CUresult> printingFailure(const Result<CUmodule, LoadFailure> &module) {
  if (module)
    return *module;
  printErrorOnce(module.error().message);
  return module.error().status;
}

} // namespace

FatBinary::FatBinary(const void *header) : header_(header) {
  const std::scoped_lock lock(registry().mutex);
  registry().members.insert(this);
}

FatBinary::~FatBinary() {
  {
    const std::scoped_lock lock(registry().mutex);
    registry().members.erase(this);
  }
  // At exit the driver may have shut down first, and its modules with it: failure is no news.
  for (const auto &[device, loaded] : loaded_) {
    if (loaded.generation != device->generation())
      continue;
    const ContextScope scope(*device->context());
    if (scope.status() == CUDA_SUCCESS)
      driver().cuModuleUnload(loaded.module);
  }
}

Result<CUmodule, CUresult> FatBinary::module(Device &device) {
  return printingFailure(tryModule(device));
}

Result<CUmodule, CUresult> FatBinary::loadIntoCurrentContext(const Device &device) const {
  const auto payload = selectPayload(header_, device);
  return printingFailure(payload ? loadPayload(*payload, device) : payload.error());
}

Result<CUmodule, LoadFailure> FatBinary::tryModule(Device &device) {
  const std::scoped_lock lock(mutex_);
  const unsigned generation = device.generation();
  if (const auto found = loaded_.find(&device);
      found != loaded_.end() && found->second.generation == generation)
    return found->second.module;

  const auto payload = selectPayload(header_, device);
  if (!payload)
    return payload.error();
  const auto context = device.context();
  if (!context)
    return LoadFailure{context.error(), "cannot load " + payload->label + " on " + device.label()};
  const ContextScope scope(*context);
  if (scope.status() != CUDA_SUCCESS)
    return LoadFailure{scope.status(),
                       "cannot use " + device.label() + ": " + describe(scope.status())};
  auto module = loadPayload(*payload, device);
  if (module)
    loaded_[&device] = {*module, generation};
  return module;
}

std::vector<std::vector<image::Image>> FatBinary::registeredImages() {
  const std::scoped_lock lock(registry().mutex);
  std::vector<std::vector<image::Image>> all;
  for (const FatBinary *member : registry().members)
    if (const auto images = imagesAt(member->header_))
      all.push_back(*images);
  return all;
}

} // namespace opencuda::loader
