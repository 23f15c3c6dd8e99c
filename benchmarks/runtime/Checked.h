// A benchmark that meets a CUDA error must not go on to report a time.
#pragma once

#include <cstdio>
#include <cstdlib>

inline void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "benchmark failed: %s\n", cudaGetErrorString(status));
  std::exit(1);
}
