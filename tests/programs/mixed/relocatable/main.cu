// Both models reach across files, and share the linker's table of offload entries.
// flags: -fgpu-rdc -fopenmp
// flags: -fgpu-rdc -fopenmp -O0 -ffunction-sections -fdata-sections -Wl,--gc-sections
#include "on_device.h"

extern __device__ int factor;
__device__ int scaled(int x);

#pragma omp begin declare target
int shifted(int x);
#pragma omp end declare target

__global__ void scale(int *value) { *value = scaled(*value); }

int main() {
  requireDevice();
  const int seven = 7;
  CHECK_CUDA(cudaMemcpyToSymbol(factor, &seven, sizeof seven));
  int value = 5;
#pragma omp target data map(value)
  {
#pragma omp target data use_device_addr(value)
    scale<<<1, 1>>>(&value);
#pragma omp target map(value)
    value = shifted(value);
  }
  CHECK_EQ(value, 5 * 7 + 100);
}
