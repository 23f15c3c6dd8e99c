// An allocator that uses_allocators makes from traits has them, in every shape of region.
#include "on_device.h"

#include <stdint.h>

static int isAligned(omp_allocator_handle_t allocator, uintptr_t alignment) {
  void *memory = omp_alloc(24, allocator);
  const bool result = memory && reinterpret_cast<uintptr_t>(memory) % alignment == 0;
  omp_free(memory, allocator);
  return result;
}

template <int alignment> void allocate(bool onDevice) {
  const omp_alloctrait_t traits[] = {{omp_atk_alignment, alignment}};
  static constexpr omp_alloctrait_t tiny[] = {{omp_atk_pool_size, 8},
                                              {omp_atk_fallback, omp_atv_null_fb}};
  omp_allocator_handle_t aligned = omp_null_allocator, small = omp_null_allocator;
  int count = 0;
#pragma omp target uses_allocators(aligned(traits), small(tiny)) map(count) if (onDevice)
  {
    count += !omp_alloc(100, small);
#pragma omp parallel num_threads(2) reduction(+ : count)
    count += isAligned(aligned, alignment);
  }
  CHECK_EQ(count, 3);
#pragma omp target teams distribute parallel for uses_allocators(aligned(traits)) num_teams(2)     \
    reduction(+ : count) if (target : onDevice)
  for (int i = 0; i < 10; ++i)
    count += isAligned(aligned, alignment);
  CHECK_EQ(count, 13);
  CHECK(aligned == omp_null_allocator);
}

int main() {
  requireDevice();
  allocate<512>(true);
  allocate<512>(false);
}
