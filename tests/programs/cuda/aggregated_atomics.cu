// Filters an array with one atomic addition for each warp.
// flags: -Wno-sometimes-uninitialized
#include <stdio.h>

// Only the leader gives `first` a value before the shuffle.
__device__ int reserveSlot(int *count) {
  const unsigned active = __activemask();
  const int lane = threadIdx.x % warpSize;
  const int leader = __ffs(active) - 1;
  int first;
  if (lane == leader)
    first = atomicAdd(count, __popc(active));
  first = __shfl_sync(active, first, leader);
  return first + __popc(active & ((1U << lane) - 1));
}

__global__ void keepMultiplesOfThree(int *kept, int *count, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i % 3 == 0)
    kept[reserveSlot(count)] = i;
}

int main() {
  const int n = 301;
  int *kept;
  int *count;
  // Room to spare, so that a wrong count is reported and not a crash.
  cudaMallocManaged(&kept, 32 * n * sizeof(int));
  cudaMallocManaged(&count, sizeof(int));
  *count = 0;
  keepMultiplesOfThree<<<4, 96>>>(kept, count, n);
  cudaDeviceSynchronize();

  int sum = 0;
  for (int slot = 0; slot < *count; ++slot)
    sum += kept[slot];
  int expected = 0;
  for (int i = 0; i < n; i += 3)
    expected += i;
  printf("kept %d numbers, whose sum is %d\n", *count, sum);
  const bool isRight = *count == (n + 2) / 3 && sum == expected;
  cudaFree(kept);
  cudaFree(count);
  return isRight ? 0 : 1;
}
