// A __shared__ object may have a constructor, which is never run.
// flags: -Wno-cuda-compat
#include "mirror.h"

#include <cuda/barrier>

// clang-tidy is plain Clang, which refuses these declarations.
#ifdef __clang_analyzer__
#undef __shared__
#define __shared__
#endif

template <typename T> struct Cell {
  T value = T(-1);
};

template <typename T> __device__ T broadcast(T mine) {
  __shared__ Cell<T> cell;
  __shared__ Cell<int> first, others[2];
  if (threadIdx.x == 0) {
    cell.value = mine;
    first.value = 100;
    others[1].value = 200;
  }
  __syncthreads();
  return cell.value + first.value + others[1].value;
}

__global__ void reverse(int *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int values[64];
  if (threadIdx.x == 0)
    init(&barrier, blockDim.x);
  __syncthreads();
  values[threadIdx.x] = threadIdx.x + broadcast<long>(1000 + threadIdx.x);
  barrier.arrive_and_wait();
  out[threadIdx.x] = values[63 - threadIdx.x];
}

int main() {
  Mirror<int> out(64);
  reverse<<<1, 64>>>(out.device());
  out.download();
  for (int i = 0; i < 64; ++i)
    CHECK_EQ(out[i], 1363 - i);
}
