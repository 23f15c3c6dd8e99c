// What Clang calls for target constructs. Each settles the device, notes the construct, and
// passes on to libomptarget.
//
// A `nowait` construct is already inside a task on one of libomp's helper threads, with its
// dependences met. It is finished there and then, so that a failure is seen by the construct
// that caused it, and no thread spins on the device.

#include "runtime/openmp/Construct.h"
#include "runtime/openmp/Gpu.h"
#include "runtime/openmp/Libomptarget.h"
#include "runtime/openmp/RegisteredCode.h"
#include "runtime/openmp/StridedSections.h"

namespace opencuda::openmp {

#define MAP_PARAMETERS                                                                             \
  const Location *location, std::int64_t device, std::uint32_t count, void **bases, void **begins, \
      std::int64_t *sizes, std::int64_t *types, const char **names, void **mappers

namespace {

using Original = void (*)(MAP_PARAMETERS);

void map(Original original, const Location *location, const Gpu &gpu, const MapList &maps) {
  const auto entered = enterLibomptarget();
  original(location, gpu.device().ordinal(), maps.count, maps.bases, maps.begins, maps.sizes,
           maps.types, maps.names, maps.mappers);
}

void update(Original original, const Location *location, const Gpu &gpu, const MapList &maps) {
  refuseLostSteps(maps);
  if (hasStridedSection(maps))
    map(original, location, gpu, ContiguousItems(maps).maps());
  else
    map(original, location, gpu, maps);
}

} // namespace

#define DATA_DIRECTIVE(name, action, kind)                                                         \
  OPENCUDA_EXPORT void __tgt_target_data_##name##_mapper(MAP_PARAMETERS) {                         \
    const MapList maps{count, bases, begins, sizes, types, names, mappers};                        \
    const Construct construct(kind, location, maps);                                               \
    if (const Gpu *gpu = Gpu::forConstruct(device))                                                \
      action(IN_LIBOMPTARGET(__tgt_target_data_##name##_mapper), location, *gpu, maps);            \
  }                                                                                                \
  OPENCUDA_EXPORT void __tgt_target_data_##name##_nowait_mapper(MAP_PARAMETERS, std::int32_t,      \
                                                                void *, std::int32_t, void *) {    \
    __tgt_target_data_##name##_mapper(location, device, count, bases, begins, sizes, types, names, \
                                      mappers);                                                    \
  }

DATA_DIRECTIVE(begin, map, "data mapping")
DATA_DIRECTIVE(end, map, "data unmapping")
DATA_DIRECTIVE(update, update, "target update")

/// A result other than 0 makes the caller run the region on the host.
OPENCUDA_EXPORT int __tgt_target_kernel(const Location *location, std::int64_t requested,
                                        std::int32_t teams, std::int32_t threads, void *region,
                                        KernelArguments *arguments) {
  const Construct construct(location, *arguments);
  const Gpu *gpu = Gpu::forConstruct(requested);
  if (!gpu)
    return 1;
  arguments->flags &= ~KernelArguments::noWaitFlag;
  const auto entered = enterLibomptarget();
  if (IN_LIBOMPTARGET(__tgt_target_kernel)(location, gpu->device().ordinal(), teams, threads,
                                           region, arguments) != 0)
    fail("libomptarget did not run the region on " + gpu->device().label());
  return 0;
}

} // namespace opencuda::openmp
