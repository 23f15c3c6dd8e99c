/* A histogram of bytes. Each block counts in shared memory, then merges into the global bins. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NUM_BINS 64
#define THREADS 128

#define CUDA_CHECK(call)                                                                           \
  do {                                                                                             \
    cudaError_t err = (call);                                                                      \
    if (err != cudaSuccess) {                                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(err));                 \
      exit(EXIT_FAILURE);                                                                          \
    }                                                                                              \
  } while (0)

__global__ void histogram(const unsigned char *data, size_t size, unsigned int *bins) {
  __shared__ unsigned int local[NUM_BINS];

  for (int b = threadIdx.x; b < NUM_BINS; b += blockDim.x)
    local[b] = 0;
  __syncthreads();

  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  size_t stride = blockDim.x * gridDim.x;
  while (i < size) {
    atomicAdd(&local[data[i] >> 2], 1); /* four values share a bin */
    i += stride;
  }
  __syncthreads();

  if (threadIdx.x < NUM_BINS && local[threadIdx.x] != 0)
    atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

int main(void) {
  enum { SIZE = 20000 };
  static unsigned char data[SIZE];
  unsigned int expected[NUM_BINS] = {0}, bins[NUM_BINS];

  unsigned int seed = 12345;
  for (int i = 0; i < SIZE; i++) {
    seed = seed * 1664525u + 1013904223u;
    data[i] = seed >> 24;
    expected[data[i] / 4]++;
  }

  unsigned char *dev_data;
  unsigned int *dev_bins;
  CUDA_CHECK(cudaMalloc(&dev_data, SIZE));
  CUDA_CHECK(cudaMalloc(&dev_bins, sizeof bins));
  CUDA_CHECK(cudaMemcpy(dev_data, data, SIZE, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemset(dev_bins, 0, sizeof bins));

  histogram<<<6, THREADS>>>(dev_data, SIZE, dev_bins);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(bins, dev_bins, sizeof bins, cudaMemcpyDeviceToHost));

  for (int b = 0; b < NUM_BINS; b += 8)
    printf("bin %2d: %u\n", b, bins[b]);

  CUDA_CHECK(cudaFree(dev_data));
  CUDA_CHECK(cudaFree(dev_bins));
  if (memcmp(bins, expected, sizeof bins) != 0) {
    puts("FAILED");
    return EXIT_FAILURE;
  }
  puts("PASSED");
  return EXIT_SUCCESS;
}
