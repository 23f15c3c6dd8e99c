#include <cstdio>

__global__ void report() { printf("stored kernel\n"); }

extern "C" void runCuda() {
  report<<<1, 1>>>();
  cudaDeviceSynchronize();
}
