// KERNELS kernels. Nothing here has external linkage, so one object can be linked many times.
#include <utility>

#ifndef KERNELS
#define KERNELS 1
#endif

extern int (*launchOne)();

namespace {

template <int Number> __global__ void kernel(float *values) {
  values[threadIdx.x] = values[threadIdx.x + Number] * Number + 1;
}

template <int... Numbers> int launchFirstOf(std::integer_sequence<int, Numbers...>) {
  static void (*const volatile kernels[])(float *) = {kernel<Numbers>...};
  kernels[0]<<<1, 32>>>(nullptr);
  return cudaGetLastError();
}

[[gnu::constructor]] void offer() {
  launchOne = [] { return launchFirstOf(std::make_integer_sequence<int, KERNELS>()); };
}

} // namespace
