#include "driver/support/Heap.h"

#include <cstddef>
#include <limits>

#include <malloc.h>
#include <sys/mman.h>

namespace opencuda {

void preferHugePages() {
  // Only what is touched takes memory.
  constexpr size_t reserve = 512 << 20;
  constexpr size_t hugePage = 2 << 20;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
  void *block = memalign(hugePage, reserve);
  madvise(block, reserve, MADV_HUGEPAGE);
  free(block);
}

} // namespace opencuda
