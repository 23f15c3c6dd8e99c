// Kernels that are launched through pointers, and one whose assert fails.
#include <cassert>
#include <cstdio>

using Step = void (*)(int *, int);

__global__ void add(int *value, int amount) { *value += amount; }

template <int extra> __global__ void multiply(int *value, int factor) {
  assert(factor != 0);
  *value *= factor + extra;
}

int main() {
  int *value, result = 0, amount = 100;
  cudaMalloc(&value, sizeof(int));
  cudaMemset(value, 0, sizeof(int));
  const Step steps[] = {add, multiply<1>, add};
  for (const Step step : steps)
    step<<<1, 1>>>(value, 3);
  void *arguments[] = {&value, &amount};
  cudaLaunchKernel((void *)add, 1, 1, arguments, 0, nullptr);
  cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);

  multiply<1><<<1, 1>>>(value, 0);
  const cudaError_t error = cudaDeviceSynchronize();
  printf("%d, then %s\n", result, cudaGetErrorString(error));
  return result == 115 && error == cudaErrorAssert && cudaGetLastError() == error ? 0 : 1;
}
