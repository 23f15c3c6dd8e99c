// Each line that counts on 32 lanes says so at its end, and no other line does.
#include <cooperative_groups.h>

#define WARP_SIZE 32
constexpr int TILE = 32;

__device__ int warpSum(int value, unsigned mask) {
  for (int offset = 16; offset > 0; offset >>= 1) // assumes
    value += __shfl_down_sync(mask, value, offset);
  return value;
}

__global__ void votes(int *out, unsigned long long wide) {
  const int position = threadIdx.x & 31;               // assumes
  const int group = threadIdx.x >> 5;                  // assumes
  const unsigned set = __ballot_sync(~0u, out[group]); // assumes
  out[0] = __popc(set);                                // assumes
  out[1] = __any_sync(0xffffffff, position);           // assumes
  out[2] = blockDim.x / TILE;                          // assumes
  out[3] = warpSum(position, set);
  out[4] = blockDim.x / warpSize + int(wide >> 32);
}

__device__ void finish(volatile int *sums, int i) {
  sums[i] += sums[i + 2]; // assumes
  sums[i] += sums[i + 1];
}

__global__ void lockstep(int *out) {
  __shared__ int sums[64];
  if (threadIdx.x < 32) // assumes
    finish(sums, threadIdx.x);
  *out = sums[0];
}

__global__ void named(int *out) {
  const int lane = threadIdx.x % 32;   // assumes
  out[lane] = threadIdx.x / WARP_SIZE; // assumes
}

__global__ void tiled(int *out) {
  __shared__ int tile[TILE];
  const int i = threadIdx.x % 32;
  tile[i] = out[blockIdx.x * TILE + i];
  for (int half = 16; half > 0; half /= 2) {
    __syncthreads();
    if (i < half)
      tile[i] += tile[i + half];
  }
  out[i] = tile[0];
}

__global__ void portable(int *out) {
  auto tile = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  out[threadIdx.x] = tile.shfl_down(out[threadIdx.x], 16);
}

int warpsIn(int threads, const cudaDeviceProp &properties) { return threads / properties.warpSize; }
