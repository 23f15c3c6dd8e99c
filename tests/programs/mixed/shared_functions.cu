// flags: -fopenmp -O2
// flags: -fopenmp -O0
#include <cmath>
#include <cuda_fp16.h>

#include "on_device.h"

__host__ __device__ void count(int *counter) {
#ifdef __CUDA_ARCH__
  atomicAdd(counter, 1);
#else
  *counter = -1;
#endif
}

template <typename T> struct Polynomial {
  T offset;
  __host__ __device__ T operator()(T x) const { return x * x + offset; }
};

__host__ __device__ float roundToHalf(float x) { return __half2float(__float2half(x)); }

#ifdef _OPENMP
__global__ void onlyWithOpenMP(int *counter) { count(counter); }
#endif

static void regionTakesTheDeviceBranch() {
  int *counter = nullptr;
  CHECK_CUDA(cudaMalloc(&counter, sizeof(int)));
  CHECK_CUDA(cudaMemset(counter, 0, sizeof(int)));
  onlyWithOpenMP<<<2, 50>>>(counter);
#pragma omp target teams distribute parallel for is_device_ptr(counter)
  for (int i = 0; i < 1000; ++i)
    count(counter);
  int total = 0;
  CHECK_CUDA(cudaMemcpy(&total, counter, sizeof(int), cudaMemcpyDeviceToHost));
  CHECK_EQ(total, 1100);
  CHECK_CUDA(cudaFree(counter));
}

template <typename T> static void regionInATemplateCallsAFunctor() {
  const Polynomial<T> polynomial{3};
  T sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 10; ++i)
    sum += polynomial(i);
  CHECK_EQ(sum, 285 + 30);
}

static void regionUsesMathAndHalves() {
  constexpr double scale = 2;
  double results[3] = {0.5, 1.5, 2049};
#pragma omp target map(results)
  {
    results[0] = scale * std::sin(results[0]);
    results[1] = powf(static_cast<float>(results[1]), 2.5F);
    results[2] = roundToHalf(static_cast<float>(results[2]));
  }
  CHECK_NEAR(results[0], 2 * std::sin(0.5), 1e-14);
  CHECK_NEAR(results[1], std::pow(1.5, 2.5), 1e-5);
  CHECK_EQ(results[2], 2048);
}

int main() {
  requireDevice();
  regionTakesTheDeviceBranch();
  regionInATemplateCallsAFunctor<int>();
  regionInATemplateCallsAFunctor<double>();
  regionUsesMathAndHalves();
}
