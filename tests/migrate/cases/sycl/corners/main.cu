// Indices, control flow, warps and launches that a word-for-word translation to SYCL gets wrong.
#include "expect.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

#define LANE (threadIdx.x % 32)
#define FILL(name, value)                                                                          \
  __global__ void name(int *out) { out[threadIdx.x] = (value); }

int failures = 0;

FILL(sevens, 7)

// The other source has a kernel of this name and type.
static __global__ void namesake(int *out) { out[threadIdx.x] = 1; }

__global__ void wrapping(int *out) {
  auto id = threadIdx.x;
  const unsigned left = threadIdx.x - 1;
  out[left + blockDim.x - 7] = (threadIdx.x - 1) % 7 + (threadIdx.x * 2654435761U >> 28) +
                               sizeof id + min(threadIdx.x, 3) + (threadIdx.x - 4LL < 0);
}

__device__ int laneOf(int item = 0) { return LANE + item; }

__global__ void changesParameters(int *out, int step, int2 pair) {
  out += LANE;
  step *= 2;
  pair.x += laneOf();
  *out = step + pair.x + biased(0);
}

__global__ void returnsEarly(int *out, int n) {
  __shared__ int values[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const int own = out[i] + i;
#pragma unroll
  for (int step = 0; step <= 1; ++step)
    values[threadIdx.x] = own * step;
  __syncthreads();
  for (int round = 0; round < 2; ++round) {
    const int other = values[threadIdx.x ^ 1];
    __syncthreads();
    if (round == 0)
      values[threadIdx.x] = other + 1;
    __syncthreads();
  }
  out[i] = values[threadIdx.x];
}

__global__ void skipsBarriers(int *out, int n) {
  __shared__ int values[64];
  if (threadIdx.x < n) {
    values[threadIdx.x] = threadIdx.x;
    for (int round = 0; round < 3; ++round) {
      __syncthreads();
      int next = values[(threadIdx.x + 1) % n];
      __syncthreads();
      values[threadIdx.x] = next;
    }
    out[threadIdx.x] = values[threadIdx.x];
  }
}

__global__ void warpsAcrossRows(int *out) {
  const int id = threadIdx.y * blockDim.x + threadIdx.x;
  out[blockIdx.y * 64 + id] = __shfl_down_sync(~0U, id, 9) + 100 * __shfl_up_sync(~0U, id, 3, 8);
}

__global__ void someLanes(int *out, int n) {
  const unsigned mask = __ballot_sync(~0U, threadIdx.x < n);
  if (threadIdx.x < n)
    out[threadIdx.x] = __popc(__ballot_sync(mask, threadIdx.x % 2)) + __all_sync(mask, 1) +
                       __shfl_sync(mask, threadIdx.x, 1) +
                       __popc(__match_any_sync(mask, threadIdx.x / 4));
}

__device__ int sumOver(cg::thread_group group, int *room, int value) {
  room[group.thread_rank()] = value;
  group.sync();
  int sum = 0;
  for (int i = 0; i < group.size(); ++i)
    sum += room[i];
  cg::sync(group);
  return sum;
}

__global__ void groups(int *out) {
  __shared__ int room[64];
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  const int id = block.thread_rank();
  int sum = sumOver(block, room, 1);
  sum += sumOver(tile, room + tile.meta_group_rank() * 8, 2);
  out[id] = sum + cg::reduce(tile, id, cg::greater<int>()) + __syncthreads_count(id < 5);
}

__global__ void byArchitecture(int *out, int recent, int old) {
#if __CUDA_ARCH__ >= 700
  out[threadIdx.x] = recent;
#else
  out[threadIdx.x] = old;
#endif
}

template <typename Body> __global__ void forEach(Body body) { body(threadIdx.x); }

// Nothing calls it, so it must not keep the rest from building.
static __device__ int unusedClock() { return clock(); }

int main() {
  int *out;
  cudaMallocManaged(&out, slots * sizeof(int));
  cudaMemset(out, 0, slots * sizeof(int));

  void (*chosen)(int *) = sevens;
  chosen<<<1, 8>>>(out);
  expect("a kernel from a macro, through a pointer", out, 8, [](int) { return 7; });
  namesake<<<1, 8>>>(out);
  expect("a static kernel", out, 8, [](int) { return 1; });
  wrapping<<<1, 8>>>(out);
  expect("unsigned indices", out, 8, [](unsigned i) {
    return (i - 1) % 7 + (i * 2654435761U >> 28) + 4 + (i < 3 ? i : 3) + (i < 4);
  });
  changesParameters<<<1, 8>>>(out, 2.9, {10, 0});
  expect("parameters", out, 8, [](int i) { return 14 + i + 1000; });
  returnsEarly<<<2, 64>>>(out, 70);
  expect("a return before barriers", out, 128, [](int i) { return i < 70 ? (i ^ 1) + 1 : 0; });
  skipsBarriers<<<1, 64>>>(out, 10);
  expect("barriers in a branch", out, 64, [](int i) { return i < 10 ? (i + 3) % 10 : 0; });
  warpsAcrossRows<<<dim3(1, 2), dim3(8, 8)>>>(out);
  expect("warps across rows", out, 128, [](int i) {
    i %= 64;
    return (i % 32 < 23 ? i + 9 : i) + 100 * (i % 8 >= 3 ? i - 3 : i);
  });
  someLanes<<<1, 32>>>(out, 12);
  expect("partial masks", out, 32, [](int i) { return i < 12 ? 6 + 1 + 1 + 4 : 0; });
  groups<<<1, 64>>>(out);
  expect("groups", out, 64, [](int i) { return 64 + 16 + (i | 7) + 5; });
  byArchitecture<<<1, 8>>>(out, 3, 4);
  expect("a test of the architecture", out, 8, [](int) { return 3; });
  forEach<<<1, 8>>>([=] __device__(int i) { out[i] = i + blockDim.x; });
  expect("a lambda from the host", out, 8, [](int i) { return i + 8; });

  checkMemory(out);
  cudaFree(out);
  return failures != 0;
}
