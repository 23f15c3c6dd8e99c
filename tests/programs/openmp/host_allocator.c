// An allocator in the default memory space works on the host, and its memory can be mapped.
#include "check.h"

#include <omp.h>
#include <stdint.h>

int main(void) {
  omp_alloctrait_t traits[] = {{omp_atk_alignment, 4096}};
  const omp_allocator_handle_t aligned = omp_init_allocator(omp_default_mem_space, 1, traits);
  int *value = omp_alloc(sizeof(int), aligned);
  CHECK(value && (uintptr_t)value % 4096 == 0);
#pragma omp target map(from : value[0 : 1])
  *value = omp_is_initial_device() ? -1 : 7;
  CHECK_EQ(*value, 7);
  omp_free(value, aligned);
  omp_destroy_allocator(aligned);
}
