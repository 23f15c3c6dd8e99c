#include "runtime/openmp/RegisteredCode.h"

#include "offload/abi/VirtualTables.h"
#include "runtime/openmp/Binding.h"
#include "runtime/openmp/Construct.h"
#include "runtime/openmp/Gpu.h"
#include "runtime/openmp/Libomptarget.h"
#include "runtime/openmp/facade/Carrier.h"

#include <dlfcn.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace opencuda::openmp {
namespace {

using Programs = std::map<const OpenMPModule *, std::unique_ptr<RegisteredCode>>;

struct Registry {
  /// Constructors take it under the dynamic linker's lock, so it is never held for long.
  std::mutex waitingMutex;
  Programs waiting;
  std::atomic<bool> isUpToDate = false;
  std::shared_mutex tablesMutex;
  std::atomic<bool> isHostMemoryRequired = false;
};

Registry &registry() {
  static auto *instance = new Registry;
  return *instance;
}

/// libomptarget cannot forget a library: it would keep the mappings of its variables, and skip
/// the library if it were opened again. So dlclose must leave it in place.
void keepLoaded(const void *address) {
  Dl_info library;
  if (dladdr(address, &library))
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void announce(RegisteredCode *program) {
  struct Announcement {
    std::string carrier;
    DeviceImage image;
    Descriptor descriptor;
  };
  auto *kept = new Announcement{.carrier = facade::makeCarrier(program)};
  Entry *begin = program ? program->entries.data() : nullptr;
  Entry *end = program ? begin + program->entries.size() : nullptr;
  kept->image = {kept->carrier.data(), kept->carrier.data() + kept->carrier.size(), begin, end};
  kept->descriptor = {1, &kept->image, begin, end};
  registerWithLibomptarget(kept->descriptor);
}

Programs takeWaiting() {
  const std::scoped_lock lock(registry().waitingMutex);
  registry().isUpToDate = registry().waiting.empty();
  return std::exchange(registry().waiting, {});
}

void update() {
  // The driver starts before any lock of ours is taken, since that opens libraries.
  Gpu::all();
  const std::scoped_lock lock(registry().tablesMutex);
  // A program may use devices without having any code for them.
  static std::once_flag started;
  std::call_once(started, announce, nullptr);
  while (!registry().isUpToDate) {
    for (auto &[module, program] : takeWaiting()) {
      keepLoaded(module);
      if (!program->entries.empty())
        announce(program.release());
    }
  }
}

} // namespace

RegisteredCode::RegisteredCode(const OpenMPModule &module) : fatBinary(module.fatbin) {
  for (const Entry &entry : std::span(module.entriesBegin, module.entriesEnd))
    (entry.flags == device::virtualTableEntryFlag ? virtualTables : entries).push_back(entry);
}

bool isHostMemoryRequired() { return registry().isHostMemoryRequired; }

std::shared_lock<std::shared_mutex> enterLibomptarget() {
  if (!registry().isUpToDate)
    update();
  return std::shared_lock(registry().tablesMutex);
}

OPENCUDA_EXPORT void __opencuda_register_openmp(const OpenMPModule *module) {
  if (module->version != OpenMPModule::currentVersion)
    fail("this program was built by a newer OpenCUDA than its libopencuda-omp.so.1");
  auto program = std::make_unique<RegisteredCode>(*module);
  if (std::ranges::any_of(program->entries, &Entry::requiresHostMemory))
    registry().isHostMemoryRequired = true;
  lendBoundContext();
  const std::scoped_lock lock(registry().waitingMutex);
  registry().waiting.emplace(module, std::move(program));
  registry().isUpToDate = false;
}

/// What libomptarget has heard of stays until the process ends, so that the last destructor can
/// still run a target region.
OPENCUDA_EXPORT void __opencuda_unregister_openmp(const OpenMPModule *module) {
  const std::scoped_lock lock(registry().waitingMutex);
  registry().waiting.erase(module);
}

} // namespace opencuda::openmp
