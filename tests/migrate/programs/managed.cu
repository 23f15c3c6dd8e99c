// Unified memory: the CPU and the GPU take turns on the same arrays, with no copies.
#include <cmath>
#include <cstdio>

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = blockDim.x * gridDim.x;
  for (int i = index; i < n; i += stride)
    y[i] = a * x[i] + y[i];
}

__global__ void countAbove(int n, const float *y, float limit, int *count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && y[i] > limit)
    atomicAdd(count, 1);
}

int main() {
  int N = 1 << 12;
  float *x, *y;
  int *count;
  cudaMallocManaged(&x, N * sizeof(float));
  cudaMallocManaged(&y, N * sizeof(float));
  cudaMallocManaged(&count, sizeof(int));

  for (int i = 0; i < N; i++) {
    x[i] = i % 100;
    y[i] = 2.0f;
  }

  int blockSize = 256;
  int numBlocks = (N + blockSize - 1) / blockSize;
  saxpy<<<numBlocks / 4, blockSize>>>(N, 0.5f, x, y);

  // Wait for the GPU before touching the memory again.
  cudaDeviceSynchronize();
  for (int i = 0; i < N; i += 2)
    y[i] = -y[i];
  *count = 0;

  countAbove<<<numBlocks, blockSize>>>(N, y, 30, count);
  cudaDeviceSynchronize();

  float maxError = 0.0f;
  int expected = 0;
  for (int i = 0; i < N; i++) {
    float want = (0.5f * (i % 100) + 2.0f) * (i % 2 ? 1 : -1);
    maxError = std::fmax(maxError, std::fabs(y[i] - want));
    expected += want > 30;
  }
  printf("Max error: %f\nAbove the limit: %d\n", maxError, *count);
  bool passed = maxError == 0 && *count == expected;

  cudaFree(x);
  cudaFree(y);
  cudaFree(count);
  return passed ? 0 : 1;
}
