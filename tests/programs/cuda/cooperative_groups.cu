// Tiles, coalesced groups, and a barrier across the whole grid.
#include "mirror.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr int blocks = 4, threads = 64, total = blocks * threads;

__global__ void partition(int *tileSums, int *ranks) {
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  int sum = threadIdx.x;
  for (int distance = tile.size() / 2; distance > 0; distance /= 2)
    sum += tile.shfl_xor(sum, distance);
  tileSums[threadIdx.x] = sum;

  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  ranks[threadIdx.x] = cg::binary_partition(warp, threadIdx.x % 4 == 0).thread_rank();
}

__global__ void rotate(int *data, int steps) {
  cg::grid_group grid = cg::this_grid();
  for (int step = 0; step < steps; ++step) {
    int next = data[(grid.thread_rank() + threads) % grid.size()];
    grid.sync();
    data[grid.thread_rank()] = next;
    grid.sync();
  }
}

static void groupsSplitABlock() {
  Mirror<int> tileSums(threads), ranks(threads);
  partition<<<1, threads>>>(tileSums.device(), ranks.device());
  tileSums.download();
  ranks.download();
  for (int id = 0; id < threads; ++id) {
    int lane = id % 32;
    CHECK_EQ(tileSums[id], id / 8 * 64 + 28);
    CHECK_EQ(ranks[id], lane % 4 == 0 ? lane / 4 : lane - lane / 4 - 1);
  }
}

static void theGridSynchronises() {
  Mirror<int> data(total);
  for (int i = 0; i < total; ++i)
    data[i] = i;
  int *device = data.upload(), steps = 3;
  void *arguments[] = {&device, &steps};
  CHECK_CUDA(cudaLaunchCooperativeKernel(rotate, blocks, threads, arguments));
  data.download();
  for (int i = 0; i < total; ++i)
    CHECK_EQ(data[i], (i + steps * threads) % total);
  CHECK_EQ(cudaLaunchCooperativeKernel(rotate, 1 << 20, threads, arguments),
           cudaErrorCooperativeLaunchTooLarge);
}

int main() {
  groupsSplitABlock();
  theGridSynchronises();
}
