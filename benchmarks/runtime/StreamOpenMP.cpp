#include "Stream.h"

namespace {

void copy(Arrays arrays) {
  double *a = arrays.a, *c = arrays.c;
  const std::size_t count = arrays.count;
#pragma omp target teams distribute parallel for is_device_ptr(a, c)
  for (std::size_t i = 0; i < count; ++i)
    c[i] = a[i];
}

void multiply(Arrays arrays) {
  double *b = arrays.b, *c = arrays.c;
  const std::size_t count = arrays.count;
#pragma omp target teams distribute parallel for is_device_ptr(b, c)
  for (std::size_t i = 0; i < count; ++i)
    b[i] = scalar * c[i];
}

void add(Arrays arrays) {
  double *a = arrays.a, *b = arrays.b, *c = arrays.c;
  const std::size_t count = arrays.count;
#pragma omp target teams distribute parallel for is_device_ptr(a, b, c)
  for (std::size_t i = 0; i < count; ++i)
    c[i] = a[i] + b[i];
}

void triad(Arrays arrays) {
  double *a = arrays.a, *b = arrays.b, *c = arrays.c;
  const std::size_t count = arrays.count;
#pragma omp target teams distribute parallel for is_device_ptr(a, b, c)
  for (std::size_t i = 0; i < count; ++i)
    a[i] = b[i] + scalar * c[i];
}

double dot(Arrays arrays) {
  double *a = arrays.a, *b = arrays.b, sum = 0;
  const std::size_t count = arrays.count;
#pragma omp target teams distribute parallel for is_device_ptr(a, b) reduction(+ : sum)
  for (std::size_t i = 0; i < count; ++i)
    sum += a[i] * b[i];
  return sum;
}

} // namespace

const StreamKernels inOpenMP = {copy, multiply, add, triad, dot};
