// In relocatable code, a kernel and the host code after it name one static variable.
// flags: -fgpu-rdc
#include "mirror.h"

static __device__ int level = 1;
namespace {
__constant__ int step = 1;
}

__global__ void climb(int *out) { *out = level += step; }

int main() {
  int value = 40;
  CHECK_CUDA(cudaMemcpyToSymbol(level, &value, sizeof value));
  value = 2;
  CHECK_CUDA(cudaMemcpyToSymbol(step, &value, sizeof value));
  Mirror<int> out(1);
  climb<<<1, 1>>>(out.device());
  out.download();
  CHECK_CUDA(cudaMemcpyFromSymbol(&value, level, sizeof value));
  CHECK(out[0] == 42 && value == 42);
}
