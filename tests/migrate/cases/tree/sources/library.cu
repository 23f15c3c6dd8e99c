// Defines what main.cu calls, and has statics with the same names as its.
#include "common.h"

__device__ int bias = 5;
static __device__ int own = 100;
static __device__ int mine() { return own; }

__device__ float weigh(const Weights &weights, const float &x) {
  return weights.scale * x + float(weights.offsets[1] + mine());
}

__global__ void fromOtherSource(int *out) { out[threadIdx.x] = halved(mine()); }
