// a = b + scalar * c, over arrays in device memory. Both forms return when it is done.
#pragma once

#include <cstddef>

void triadInCuda(double *a, const double *b, const double *c, double scalar, std::size_t count);
void triadInOpenMP(double *a, const double *b, const double *c, double scalar, std::size_t count);
