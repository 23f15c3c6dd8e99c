// What Clang calls for target constructs. Each settles the device, notes the construct, and
// passes on to libomptarget.
//
// A `nowait` construct is already inside a task on one of libomp's helper threads, with its
// dependences met. It is finished there and then, so that a failure is seen by the construct
// that caused it, and no thread spins on the device.

#include "runtime/openmp/Binding.h"
#include "runtime/openmp/Construct.h"
#include "runtime/openmp/Firstprivate.h"
#include "runtime/openmp/Gpu.h"
#include "runtime/openmp/Libomptarget.h"
#include "runtime/openmp/MapPlan.h"
#include "runtime/openmp/MappedRanges.h"
#include "runtime/openmp/RegisteredCode.h"
#include "runtime/openmp/SourceRecord.h"
#include "runtime/openmp/Tools.h"
#include "runtime/openmp/Updates.h"

namespace opencuda::openmp {

#define MAP_PARAMETERS                                                                             \
  const Location *location, std::int64_t device, std::uint32_t count, void **bases, void **begins, \
      std::int64_t *sizes, std::int64_t *types, const char **names, void **mappers

OPENCUDA_EXPORT void __tgt_target_data_begin_mapper(MAP_PARAMETERS);
OPENCUDA_EXPORT void __tgt_target_data_end_mapper(MAP_PARAMETERS);
OPENCUDA_EXPORT void __tgt_target_data_update_mapper(MAP_PARAMETERS);
OPENCUDA_EXPORT int __tgt_target_kernel(const Location *location, std::int64_t requested,
                                        std::int32_t teams, std::int32_t threads, void *region,
                                        KernelArguments *arguments);

namespace {

/// The calls of libomptarget that one construct makes.
class Calls {
public:
  Calls(const Location *location, const Gpu &gpu)
      : location_(location ? *location : Location{.text = ";unknown;unknown;0;0;;"}),
        device_(gpu.device().ordinal()), entered_(enterLibomptarget()) {
    location_.text = parsable(location_.text);
    lendContext(gpu.device());
  }

  void begin(const MapList &maps) const {
    const MapPlan plan = planMaps(maps, MapPhase::Entry, device_);
    copy(plan.refreshed);
    MapArrays arrays(plan.items);
    call(IN_LIBOMPTARGET(__tgt_target_data_begin_mapper), arrays.maps());
    noteMapped(device_, plan.items);
    for (const auto &[place, item] : plan.answers)
      maps.bases[item] = arrays.maps().bases[place];
  }

  void end(const MapList &maps) const {
    const MapPlan plan = planMaps(maps, MapPhase::Exit, device_);
    call(IN_LIBOMPTARGET(__tgt_target_data_end_mapper), MapArrays(plan.items).maps());
    noteReleased(device_, plan.items);
  }

  void update(const MapList &maps) const { copy(piecesToUpdate(maps)); }

  bool run(std::int32_t teams, std::int32_t threads, void *region, KernelArguments arguments) {
    MapPlan plan = planMaps(arguments.maps(), MapPhase::WholeRegion, device_);
    const std::vector<char> padded = padFirstprivateItems(plan.items);
    copy(plan.refreshed);
    MapArrays arrays(plan.items);
    arguments.setMaps(arrays.maps());
    return IN_LIBOMPTARGET(__tgt_target_kernel)(&location_, device_, teams, threads, region,
                                                &arguments) == 0;
  }

private:
  void copy(std::span<const MapItem> items) const {
    if (!items.empty())
      call(IN_LIBOMPTARGET(__tgt_target_data_update_mapper), MapArrays(items).maps());
  }

  void call(void (*original)(MAP_PARAMETERS), const MapList &maps) const {
    original(&location_, device_, maps.count, maps.bases, maps.begins, maps.sizes, maps.types,
             maps.names, maps.mappers);
  }

  Location location_;
  int device_;
  std::shared_lock<std::shared_mutex> entered_;
};

} // namespace

#define DATA_ENTRY_POINT(symbol, action, kind, ...)                                                \
  OPENCUDA_EXPORT void symbol(MAP_PARAMETERS __VA_OPT__(, ) __VA_ARGS__) {                         \
    const CallSite site(__builtin_return_address(0));                                              \
    const MapList maps{count, bases, begins, sizes, types, names, mappers};                        \
    const Construct construct(kind, location, maps);                                               \
    if (const Gpu *gpu = Gpu::forConstruct(device))                                                \
      Calls(location, *gpu).action(maps);                                                          \
  }

#define DATA_DIRECTIVE(action, kind)                                                               \
  DATA_ENTRY_POINT(__tgt_target_data_##action##_mapper, action, kind)                              \
  DATA_ENTRY_POINT(__tgt_target_data_##action##_nowait_mapper, action, kind, std::int32_t, void *, \
                   std::int32_t, void *)

DATA_DIRECTIVE(begin, "data mapping")
DATA_DIRECTIVE(end, "data unmapping")
DATA_DIRECTIVE(update, "target update")

/// A result other than 0 makes the caller run the region on the host.
int __tgt_target_kernel(const Location *location, std::int64_t requested, std::int32_t teams,
                        std::int32_t threads, void *region, KernelArguments *arguments) {
  const CallSite site(__builtin_return_address(0));
  const Construct construct(location, *arguments);
  const Gpu *gpu = Gpu::forConstruct(requested);
  if (!gpu)
    return 1;
  arguments->flags &= ~KernelArguments::noWaitFlag;
  if (!Calls(location, *gpu).run(teams, threads, region, *arguments))
    fail("libomptarget did not run the region on " + gpu->device().label());
  return 0;
}

} // namespace opencuda::openmp
