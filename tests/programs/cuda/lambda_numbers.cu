// A launch runs the lambda that it names, though the device pass sees other lambdas before it.
#include "mirror.h"

template <typename F> __global__ void apply(F f, int *result) { *result = f(); }

template <typename F> int run(F f) {
  Mirror<int> result(1);
  apply<<<1, 1>>>(f, result.device());
  result.download();
  return result[0];
}

template <int offset> void inTemplate() {
#ifdef __CUDA_ARCH__
  [[maybe_unused]] auto hidden = [] { return 0; };
#endif
  CHECK_EQ(run([] __device__ { return offset + 1; }), offset + 1);
  CHECK_EQ(run([] __device__ { return offset + 2; }), offset + 2);
  [] { CHECK_EQ(run([] __device__ { return offset + 3; }), offset + 3); }();
  [] { CHECK_EQ(run([] __device__ { return offset + 4; }), offset + 4); }();
}

#ifdef __CUDA_ARCH__
#define ON_DEVICE(...) __VA_ARGS__
#else
#define ON_DEVICE(...)
#endif
#define ON_ONE_LINE(first, second) ON_DEVICE([] {}();) CHECK_EQ((10 * run(first)) + run(second), 56)

inline void inInlineFunction() {
  ON_ONE_LINE([] __device__ { return 5; }, [] __device__ { return 6; });
  ON_DEVICE([] {}();)
  [] { [] { CHECK_EQ(run([] __host__ __device__ { return 7; }), 7); }(); }();
  [] { [] { CHECK_EQ(run([] __host__ __device__ { return 8; }), 8); }(); }();
}

int main() {
#ifdef __CUDA_ARCH__
  [[maybe_unused]] auto hidden = [] { return 0; };
#endif
  CHECK_EQ(run([] __device__ { return 1; }), 1);
  CHECK_EQ(run([] { return 2; }), 2);
  inTemplate<10>();
  inInlineFunction();
}
