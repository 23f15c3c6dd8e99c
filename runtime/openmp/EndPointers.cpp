#include "runtime/openmp/EndPointers.h"

#include "offload/abi/EndPointers.h"
#include "runtime/openmp/Libomptarget.h"
#include "runtime/openmp/MapItem.h"

#include <omp.h>

namespace opencuda::openmp {

void translateEndPointers(const MapList &maps, std::span<void *const> parameters, int device) {
  // The items are the last of the parameters.
  auto next = parameters.rbegin();
  for (size_t index = maps.count; index-- > 0;) {
    const MapItem item = itemAt(maps, index);
    if (!item.has(MapList::parameterFlag))
      continue;
    void *&passed = *static_cast<void **>(*next++);
    if (!item.has(device::mayBeEndFlag) || item.has(MapList::literalFlag) || item.size != 0 ||
        !passed || passed != item.base)
      continue;
    if (void *last = IN_LIBOMPTARGET(omp_get_mapped_ptr)(item.base - 1, device))
      passed = static_cast<char *>(last) + 1;
  }
}

} // namespace opencuda::openmp
