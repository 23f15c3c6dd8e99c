// Device code that HIP 5.2 has no direct form of.
#include <assert.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp16.h>
#include <math_constants.h>
#include <stdio.h>

namespace cg = cooperative_groups;

// Not what HIP's own operator does.
__device__ void operator*=(float2 &a, float2 b) {
  a = {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

// As in helper headers that serve every library.
#ifdef CURAND_H_
inline bool succeeded(curandStatus_t status) { return status == CURAND_STATUS_SUCCESS; }
#endif

__global__ void warps() {
  const unsigned lane = threadIdx.x % warpSize, all = ~0u;
  assert(__shfl_sync(all, lane, lane + 1) == (lane + 1) % 32);
  assert(__shfl_sync(all, threadIdx.x, 3) == threadIdx.x - lane + 3);
  assert(__shfl_up_sync(all, lane, 1, 8) == (lane % 8 ? lane - 1 : lane));
  assert(__half2float(__shfl_xor_sync(all, __float2half(lane), 1)) == (lane ^ 1));
  assert(__match_any_sync(all, lane % 2) == 0x55555555u << lane % 2);
  assert(__reduce_add_sync(all, lane) == 496 && __reduce_min_sync(all, 5 - int(lane)) == -26);
  int agree = 0;
  assert(__match_all_sync(all, 1.5f, &agree) == all && agree && !__uni_sync(all, lane < 3));

  const unsigned low = __ballot_sync(all, lane < 5);
  if (lane < 5) {
    assert(__shfl_sync(low, lane, 4) == 4 && __all_sync(low, lane < 5));
    assert(__reduce_or_sync(low, 1u << lane) == low);
    __syncwarp(low);
  }
}

__global__ void groups() {
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  const int rank = tile.thread_rank();
  assert(cg::reduce(tile, rank, cg::plus<int>()) == 28);
  assert(cg::reduce(tile, rank + 2, cg::less<int>()) == 2);
  assert(cg::exclusive_scan(tile, 3) == 3 * rank);
  assert(tile.ballot(rank > 5) == 0xc0 && tile.any(rank == 7) && !tile.all(rank));
  assert(tile.meta_group_rank() == threadIdx.x / 8 && tile.meta_group_size() == 8);
  assert(block.num_threads() == 64 && block.group_dim().x == 64);
  cg::sync(block);
}

__global__ void intrinsics(unsigned *counter) {
  auto index = threadIdx.x;
  index += min(blockDim.x, 5u);
  const dim3 size = gridDim;
  assert(index == 1 && size.z == 1);

  float2 z = {0, 1};
  z *= z;
  assert(z.x == -1 && z.y == 0);
  const float4 first{5};
  assert(first.x == 5 && first.w == 0);
  assert(__dp4a(0x01ff0203, 0x01020304, 10) == 27 && umin(-1, 2) == 2 && CUDART_PI_F > 3);
  assert(__low2float(__hfma2(__floats2half2_rn(2, 3), __float2half2_rn(4), __float2half2_rn(1))) ==
         9);

  __stwt(counter, 7u);
  atomicAdd_block(counter, 1u);
  assert(atomicInc_system(counter, 8) == 8 && __ldcg(counter) == 0);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  __nanosleep(1);
  *counter = 700;
#endif
}

int main() {
  unsigned *counter;
  cudaMallocManaged(&counter, sizeof *counter);
  warps<<<1, 64>>>();
  groups<<<1, 64>>>();
  intrinsics<<<1, 1>>>(counter);
  if (cudaDeviceSynchronize() != cudaSuccess || *counter != 700)
    return 1;
  puts("all is well");
}
