#include "shared.cuh"

#include <cstdio>

static __global__ void mark(int *value) { *value += 10000; }

int main() {
  int *value;
  cudaMallocManaged(&value, sizeof *value);
  *value = 0;

  fromTheOther(value);
  add<<<1, 1>>>(value, 1);
  addFixed<2><<<1, 1>>>(value);
  mark<<<1, 1>>>(value);
  negate<<<1, 1>>>(value);
  cudaDeviceSynchronize();
  std::printf("%d\n", *value);
  return *value != (100 + 200 + 20000) - (1 + 2 + 10000);
}
