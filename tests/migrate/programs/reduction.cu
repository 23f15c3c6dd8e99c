// Sums a vector: a grid-stride loop, shuffles within each warp, and one atomicAdd per block.
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FULL_MASK 0xffffffff

__inline__ __device__ float warpReduceSum(float value) {
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(FULL_MASK, value, offset);
  return value;
}

__global__ void sumKernel(const float *__restrict__ in, float *out, int n) {
  __shared__ float partial[32]; // one per warp
  int lane = threadIdx.x % 32;
  int warp = threadIdx.x / 32;

  float sum = 0.0f;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    sum += in[i];

  sum = warpReduceSum(sum);
  if (lane == 0)
    partial[warp] = sum;
  __syncthreads();

  // The first warp adds up what the others found.
  if (warp == 0) {
    sum = (lane < blockDim.x / 32) ? partial[lane] : 0.0f;
    sum = warpReduceSum(sum);
    if (lane == 0)
      atomicAdd(out, sum);
  }
}

int main() {
  const int n = 10000;
  size_t bytes = n * sizeof(float);
  float *h_in = (float *)malloc(bytes);
  double expected = 0;
  for (int i = 0; i < n; i++) {
    h_in[i] = (i % 17) * 0.25f;
    expected += h_in[i];
  }

  float *d_in, *d_out;
  cudaMalloc((void **)&d_in, bytes);
  cudaMalloc((void **)&d_out, sizeof(float));
  cudaMemcpy(d_in, h_in, bytes, cudaMemcpyHostToDevice);
  cudaMemset(d_out, 0, sizeof(float));

  sumKernel<<<8, 256>>>(d_in, d_out, n);

  float sum = 0;
  cudaMemcpy(&sum, d_out, sizeof(float), cudaMemcpyDeviceToHost);
  printf("sum = %.2f, expected %.2f\n", sum, expected);

  cudaFree(d_in);
  cudaFree(d_out);
  free(h_in);
  return fabs(sum - expected) < 1e-5 * expected ? 0 : 1;
}
