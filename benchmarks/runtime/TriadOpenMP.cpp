#include "Triad.h"

void triadInOpenMP(double *a, const double *b, const double *c, double scalar, std::size_t count) {
#pragma omp target teams distribute parallel for is_device_ptr(a, b, c)
  for (std::size_t i = 0; i < count; ++i)
    a[i] = b[i] + scalar * c[i];
}
