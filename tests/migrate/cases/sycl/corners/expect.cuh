#pragma once
#include <stdio.h>

constexpr int slots = 256;
extern int failures;

/// Waits for the device, and holds the first `count` results against the host's arithmetic.
template <typename Expected> void expect(const char *what, int *out, int count, Expected expected) {
  int wrong = cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess;
  for (int i = 0; i < count; ++i)
    wrong += out[i] != int(expected(i));
  printf("%s: %d wrong\n", what, wrong);
  failures += wrong;
  cudaMemset(out, 0, slots * sizeof(int));
  cudaDeviceSynchronize();
}

__device__ int biased(int value);
void checkMemory(int *out);
