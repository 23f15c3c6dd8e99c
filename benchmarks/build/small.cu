#include <cstdio>

__global__ void saxpy(int count, float a, const float *x, float *y) {
  const float edited = 1;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    y[i] += a * x[i] + edited;
}

int main() {
  const int count = 1 << 20;
  float *x = nullptr;
  float *y = nullptr;
  cudaMalloc(&x, count * sizeof(float));
  cudaMalloc(&y, count * sizeof(float));
  saxpy<<<256, 256>>>(count, 2, x, y);
  std::printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
