// The five kernels of a STREAM benchmark with a dot product, over arrays in device memory.
#pragma once

#include <cstddef>

struct Arrays {
  double *a, *b, *c;
  std::size_t count;
};

constexpr double scalar = 0.4;

/// Each returns when it is done.
struct StreamKernels {
  /// c = a
  void (*copy)(Arrays);
  /// b = scalar * c
  void (*multiply)(Arrays);
  /// c = a + b
  void (*add)(Arrays);
  /// a = b + scalar * c
  void (*triad)(Arrays);
  /// Of a and b.
  double (*dot)(Arrays);
};

extern const StreamKernels inOpenMP;
