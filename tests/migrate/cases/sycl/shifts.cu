// Shifts whose count is nothing but a thread's index.
#include <stdio.h>

__device__ unsigned bit(unsigned position) { return 1U << position; }

__global__ void each(unsigned *bits) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  bits[thread] = 1U << thread;
}

__global__ void together(unsigned *bits) {
  atomicOr(bits, bit(blockIdx.x * blockDim.x + threadIdx.x));
}

int main() {
  unsigned *bits;
  cudaMallocManaged(&bits, 33 * sizeof(unsigned));
  bits[32] = 0;
  each<<<1, 32>>>(bits);
  together<<<1, 32>>>(bits + 32);
  cudaDeviceSynchronize();
  int wrong = bits[32] != ~0U;
  for (unsigned position = 0; position < 32; ++position)
    wrong += bits[position] != 1U << position;
  printf("%d wrong\n", wrong);
  return wrong;
}
