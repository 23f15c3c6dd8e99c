// `ompx_bare` regions and the routines of <ompx.h>.
#include "on_device.h"

#include <ompx.h>

void *llvm_omp_target_dynamic_shared_alloc(void);

int main(void) {
  requireDevice();
  int places[3][2][4][8] = {0};
#pragma omp target teams ompx_bare num_teams(2, 3) thread_limit(8, 4) map(places)
  places[ompx_block_id_y()][ompx_block_id_x()][ompx_thread_id_y()][ompx_thread_id_x()] +=
      10 * ompx_grid_dim_y() + ompx_block_dim_y();
  for (int i = 0; i < 192; ++i)
    CHECK_EQ(places[i / 64][i / 32 % 2][i / 8 % 4][i % 8], 34);

  int mirrored[64];
  double neighbours[64];
  uint64_t votes[64];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64)                                   \
    ompx_dyn_cgroup_mem(64 * sizeof(int))
  {
    int me = ompx_thread_id_x(), *shared = llvm_omp_target_dynamic_shared_alloc();
    shared[me] = me;
    ompx_sync_block_acq_rel();
    mirrored[me] = shared[63 - me];
    neighbours[me] = ompx_shfl_down_sync_d(~0U, me + 0.1, 1, 16);
    votes[me] = ompx_ballot_sync(~0U, me % 32 < 3);
  }
  for (int i = 0; i < 64; ++i)
    CHECK(mirrored[i] == 63 - i && neighbours[i] == i + (i % 16 < 15) + 0.1 && votes[i] == 7);
}
