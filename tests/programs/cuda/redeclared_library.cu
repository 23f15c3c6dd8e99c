// Libraries that see nvcc declare functions of the C library themselves, for both sides.
#include "check.h"

#ifndef __clang_analyzer__
extern "C" {
__host__ __device__ void __assert_fail(const char *, const char *, unsigned, const char *) noexcept
    __attribute__((noreturn));
__host__ __device__ int printf(const char *, ...);
__host__ __device__ void *malloc(size_t) noexcept;
__host__ __device__ void free(void *) noexcept;
__host__ __device__ double cbrt(double) noexcept;
}

__host__ __device__ int rootOf(int cube) {
  auto *root = static_cast<double *>(malloc(sizeof(double)));
  if (!root) {
    printf("no memory for the root of %d\n", cube);
    __assert_fail("root", __FILE__, __LINE__, __func__);
  }
  *root = cbrt(double(cube));
  const int result = int(lround(*root));
  free(root);
  return result;
}

__global__ void takeRoot(int *value) { *value = rootOf(*value); }

int main() {
  int *value = nullptr;
  CHECK_EQ(cudaMallocManaged(&value, sizeof *value), cudaSuccess);
  *value = 125;
  takeRoot<<<1, 1>>>(value);
  CHECK_EQ(cudaDeviceSynchronize(), cudaSuccess);
  CHECK_EQ(*value, 5);
  CHECK_EQ(rootOf(27), 3);
  CHECK_EQ(cudaFree(value), cudaSuccess);
}
#endif
