// Assertions inside kernels, and operands that the compiler does or does not know.
#pragma once

#include "mirror.h"

__device__ int failedLine, checksMade;

#define CHECK_ON_DEVICE(...) (++checksMade, (__VA_ARGS__) || failedLine ? 0 : failedLine = __LINE__)

/// Waits for the kernels. They have made some checks, and none has failed.
inline void checkDevice() {
  int line = 0, made = 0;
  CHECK_CUDA(cudaMemcpyFromSymbol(&line, failedLine, sizeof line));
  CHECK_CUDA(cudaMemcpyFromSymbol(&made, checksMade, sizeof made));
  CHECK_EQ(line, 0);
  CHECK(made > 0);
}

/// The optimiser knows the result, but the parser does not.
template <typename T> __device__ T folded(T value) { return value; }

/// Nothing knows the result until the kernel runs.
template <typename T> __device__ T hidden(T value) {
  static __device__ volatile T cell;
  cell = value;
  return cell;
}
