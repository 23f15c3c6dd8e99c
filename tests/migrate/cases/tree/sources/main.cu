// What only device code has: its memories, groups and halves, spread over two sources.
#include "common.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

static __device__ int own = 7;
static __device__ int mine() { return own; }
__constant__ Weights weights = {0.5f, {1, -2}};

__global__ void variables(int *out) {
  static const short steps[] = {1, 0x10, -3};
  const int i = int(threadIdx.x);
  out[i] = int(weigh(weights, 4.0f * float(i))) + mine() + halved(bias) + steps[i % 3];
}

template <class T> struct SharedMemory {
  __device__ operator T *() {
    extern __shared__ int memory[];
    return (T *)memory;
  }
};

template <class T, bool Reverses> __global__ void shared(T *out) {
  T *values = SharedMemory<T>();
  __shared__ int first;
  const auto publish = [&](int value) { first = value; };
  values[threadIdx.x] = T(threadIdx.x);
  if (threadIdx.x == 0)
    publish(9);
  __syncthreads();
  out[threadIdx.x] = first + values[Reverses ? blockDim.x - 1 - threadIdx.x : threadIdx.x];
}

template <unsigned Size> __device__ int sumOf(const cg::thread_block_tile<Size> &tile, int value) {
  for (unsigned distance = tile.size() / 2; distance > 0; distance /= 2)
    value += tile.shfl_down(value, distance);
  return tile.shfl(value, 0);
}

__global__ void tiles(int *out) {
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  const auto warp = cg::tiled_partition<32>(block);
  const int i = int(block.thread_rank());
  const int sum = sumOf(tile, i);
  const int most = cg::reduce(warp, i, cg::greater<int>());
  const unsigned odd = tile.ballot(i % 2);
  cg::sync(block);
  out[cg::this_grid().thread_rank()] = sum + most + int(odd + tile.meta_group_rank());
}

__device__ int lastOf(const cg::thread_group &group, int *slots) {
  slots[group.thread_rank()] = int(threadIdx.x);
  group.sync();
  const int last = slots[group.size() - 1];
  group.sync();
  return last;
}

__global__ void anyGroup(int *out) {
  __shared__ int slots[threads];
  const cg::thread_block block = cg::this_thread_block();
  const int ofBlock = lastOf(block, slots);
  out[threadIdx.x] =
      ofBlock + lastOf(cg::tiled_partition(block, 16), slots + threadIdx.x / 16 * 16);
}

__global__ void halves(int *out) {
  __half h = __float2half(float(threadIdx.x));
  h += __half(0.5f);
  __half2 pair = __halves2half2(h, -h);
  pair = __hfma2(pair, __float2half2_rn(2.0f), pair + pair);
  out[threadIdx.x] = int(__low2float(pair)) + (pair.y < h ? 1000 : 0);
}

template <class Function> __global__ void apply(int *out, Function function) {
  out[threadIdx.x] = function(int(threadIdx.x));
}

struct Negate {
  __device__ int operator()(int n) const { return -n; }
};

template <class Expected> int check(const char *name, const int *got, Expected expected) {
  int wrong = cudaDeviceSynchronize() != cudaSuccess;
  for (int i = 0; i < threads; ++i)
    wrong += got[i] != expected(i);
  printf("%s: %d wrong\n", name, wrong);
  return wrong;
}

int main() {
  int *out = nullptr;
  cudaMallocManaged(&out, threads * sizeof(int));
  variables<<<1, threads>>>(out);
  int wrong = check("variables", out, [](int i) {
    return 2 * i + 98 + 7 + 2 + (i % 3 == 0 ? 1 : i % 3 == 1 ? 16 : -3);
  });
  fromOtherSource<<<1, threads>>>(out);
  wrong += check("statics", out, [](int) { return 50; });
  shared<int, true><<<1, threads, threads * sizeof(int)>>>(out);
  wrong += check("shared", out, [](int i) { return 9 + threads - 1 - i; });
  tiles<<<1, threads>>>(out);
  wrong += check("tiles", out, [](int i) { return i / 8 * 64 + 28 + (i | 31) + 0xaa + i / 8; });
  anyGroup<<<1, threads>>>(out);
  wrong += check("any group", out, [](int i) { return threads - 1 + (i | 15); });
  halves<<<1, threads>>>(out);
  wrong += check("halves", out, [](int i) { return 4 * i + 2 + 1000; });
  apply<<<1, threads>>>(out, Negate());
  wrong += check("functor", out, [](int i) { return -i; });
  const Weights local = {3, {4, 5}};
  char step = 2;
  apply<<<1, threads>>>(out, [=] __device__(int i) { return i * step + local.offsets[1]; });
  wrong += check("lambda", out, [](int i) { return 2 * i + 5; });
  return wrong != 0;
}
