// The omp_* routines and the allocators, checked with assert inside the region.
#include "on_device.h"

#include <assert.h>
#include <stdint.h>

static void levelsAndAncestors(void) {
#pragma omp target thread_limit(48)
  {
    assert(omp_get_level() == 0 && !omp_in_parallel() && omp_get_num_threads() == 1);
    assert(omp_get_thread_limit() == 48 && omp_get_max_threads() == 48);
    omp_set_num_threads(6);
#pragma omp parallel
    {
      int outer = omp_get_thread_num();
      assert(omp_get_num_threads() == 6 && omp_in_parallel());
      omp_set_num_threads(outer + 1);
#pragma omp parallel
      {
        assert(omp_get_level() == 2 && omp_get_active_level() == 1);
        assert(omp_get_thread_num() == 0 && omp_get_ancestor_thread_num(1) == outer);
        assert(omp_get_team_size(1) == 6 && omp_get_team_size(2) == 1);
        assert(omp_get_team_size(3) == -1 && omp_get_max_threads() == outer + 1);
      }
    }
    assert(omp_get_max_threads() == 6);
    omp_set_max_active_levels(0);
#pragma omp parallel
    assert(omp_get_level() == 1 && !omp_in_parallel());
  }
}

static void devicesAndTime(void) {
  int devices = omp_get_num_devices();
  for (int device = 0; device < devices; ++device) {
#pragma omp target device(device)
    {
      assert(omp_get_device_num() == device && omp_get_num_devices() == devices);
      double start = omp_get_wtime();
      while (omp_get_wtime() < start + omp_get_wtick()) {
      }
    }
  }
}

static void allocatorsFollowTheirTraits(void) {
#pragma omp target
  {
    omp_alloctrait_t traits[] = {
        {omp_atk_alignment, 256}, {omp_atk_pool_size, 1000}, {omp_atk_fallback, omp_atv_null_fb}};
    omp_allocator_handle_t pool = omp_init_allocator(omp_default_mem_space, 3, traits);
    char *first = omp_calloc(600, 1, pool);
    assert(first && (uintptr_t)first % 256 == 0 && first[599] == 0);
    assert(!omp_alloc(600, pool));
    first[7] = 'x';
    char *moved = omp_realloc(first, 5000, omp_default_mem_alloc, pool);
    assert(moved[7] == 'x');
    void *second = omp_aligned_alloc(512, 1000, pool);
    assert(second && (uintptr_t)second % 512 == 0);
    omp_free(second, pool);
    omp_free(moved, omp_null_allocator);
    omp_destroy_allocator(pool);
  }
}

static void allocatedPrivatesStayPrivate(void) {
  int a = 1, b = 2, c = 3, sums[40];
#pragma omp target parallel num_threads(40) firstprivate(a, b, c) map(from : sums)                 \
    uses_allocators(omp_const_mem_alloc, omp_pteam_mem_alloc, omp_large_cap_mem_alloc)             \
    allocate(omp_const_mem_alloc : a) allocate(omp_pteam_mem_alloc : b)                            \
    allocate(omp_large_cap_mem_alloc : c)
  {
    b += omp_get_thread_num();
    c += omp_get_thread_num();
#pragma omp barrier
    sums[omp_get_thread_num()] = a + b + c;
  }
  for (int i = 0; i < 40; ++i)
    CHECK_EQ(sums[i], 6 + 2 * i);
}

int main(void) {
  requireDevice();
  levelsAndAncestors();
  devicesAndTime();
  allocatorsFollowTheirTraits();
  allocatedPrivatesStayPrivate();
}
