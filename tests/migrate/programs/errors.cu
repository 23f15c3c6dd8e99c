// A program that recovers from errors: it asks for too much, is refused, and settles for less.
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check((call), #call, __LINE__)

#define LAUNCH(kernel, blocks, threads, ...) kernel<<<(blocks), (threads)>>>(__VA_ARGS__)

#define REQUIRE(condition)                                                                         \
  if (!(condition)) {                                                                              \
    printf("line %d: not as expected\n", __LINE__);                                                \
    return 1;                                                                                      \
  }

static void check(cudaError_t result, const char *call, int line) {
  if (result == cudaSuccess)
    return;
  fprintf(stderr, "line %d: %s gave %s (%d)\n", line, call, cudaGetErrorName(result), (int)result);
  exit(2);
}

static const char *describe(cudaError_t error) {
  switch (error) {
  case cudaSuccess:
    return "fine";
  case cudaErrorMemoryAllocation:
    return "out of memory";
  case cudaErrorInvalidConfiguration:
  case cudaErrorInvalidValue:
    return "refused";
  case cudaErrorInvalidDevice:
    return "no such device";
  default:
    return cudaGetErrorString(error);
  }
}

__global__ void squares(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = i * i;
}

int main() {
  int devices = 0;
  CHECK(cudaGetDeviceCount(&devices));
  REQUIRE(devices > 0);
  cudaError_t error = cudaSetDevice(devices);
  printf("one device too far: %s\n", describe(error));
  REQUIRE(error == cudaErrorInvalidDevice);
  CHECK(cudaSetDevice(0));

  cudaDeviceProp properties;
  CHECK(cudaGetDeviceProperties(&properties, 0));

  // No GPU has a petabyte.
  const int n = 200;
  int *data = nullptr;
  error = cudaMalloc((void **)&data, (size_t)1 << 50);
  printf("a huge allocation: %s\n", describe(error));
  REQUIRE(error == cudaErrorMemoryAllocation);

  // Peeking leaves the error in place; getting it clears it.
  REQUIRE(cudaPeekAtLastError() == cudaErrorMemoryAllocation);
  REQUIRE(cudaGetLastError() == cudaErrorMemoryAllocation);
  REQUIRE(cudaGetLastError() == cudaSuccess);
  CHECK(cudaMalloc((void **)&data, n * sizeof(int)));

  squares<<<1, 2 * properties.maxThreadsPerBlock>>>(data, n);
  error = cudaGetLastError();
  printf("too large a block: %s\n", describe(error));
  REQUIRE(error != cudaSuccess);

  LAUNCH(squares, (n + 63) / 64, 64, data, n);
  error = cudaGetLastError();
  printf("a smaller one: %s\n", describe(error));
  CHECK(error);
  CHECK(cudaDeviceSynchronize());

  int last = 0;
  CHECK(cudaMemcpy(&last, data + n - 1, sizeof(int), cudaMemcpyDeviceToHost));
  printf("last square: %d\n", last);
  REQUIRE(last == (n - 1) * (n - 1));
  CHECK(cudaFree(data));
  CHECK(cudaDeviceReset());
  return 0;
}
