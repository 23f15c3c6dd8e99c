#include "check.h"

__global__ void triple(int *values) { values[threadIdx.x] *= 3; }

extern "C" void enqueueTriple(int *values, int count, int device, void *stream) {
  CHECK_CUDA(cudaSetDevice(device));
  triple<<<1, count, 0, static_cast<cudaStream_t>(stream)>>>(values);
  CHECK_CUDA(cudaGetLastError());
}
