#include "kernels.h"

static __device__ int secret = 300;
static __global__ void addSecret(int *data) { data[threadIdx.x] += secret; }

__global__ void triple(int *data) { data[threadIdx.x] *= 3; }

void launchFromOtherFile(int *data, int count) {
  addSecret<<<1, count>>>(data);
  add<<<1, count>>>(data, 4000);
}
