// C++ on the device: templates, lambdas, recursion, function pointers, virtual calls, new.
// flags:
// flags: -O0
#include "mirror.h"

#include <new>

template <typename F> __global__ void generate(int *out, F function) {
  out[threadIdx.x] = function(threadIdx.x);
}

/// Runs `function` in 40 threads, and expects what the host computes with it.
template <typename F> static void agreesWithTheHost(F function) {
  constexpr int threads = 40;
  Mirror<int> out(threads);
  generate<<<1, threads>>>(out.device(), function);
  out.download();
  for (int i = 0; i < threads; ++i)
    CHECK_EQ(out[i], function(i));
}

__host__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__host__ __device__ __noinline__ int twice(int x) { return 2 * x; }
__host__ __device__ __noinline__ int square(int x) { return x * x; }
__host__ __device__ __noinline__ int negate(int x) { return -x; }

struct Shape {
  __host__ __device__ virtual ~Shape() {}
  __host__ __device__ virtual int area() const = 0;
};

struct Square : Shape {
  int side;
  __host__ __device__ explicit Square(int side) : side(side) {}
  __host__ __device__ int area() const override { return side * side; }
};

struct Strip : Shape {
  int length;
  __host__ __device__ explicit Strip(int length) : length(length) {}
  __host__ __device__ int area() const override { return 3 * length; }
};

struct Mixed {
  char tag;
  double weight;
  short steps[5];
};

__host__ __device__ __noinline__ Mixed advance(Mixed mixed, int i) {
  mixed.weight *= mixed.steps[i % 5];
  return mixed;
}

template <int... Terms> __host__ __device__ int polynomial(int x) {
  int value = 0;
  ((value = value * x + Terms), ...);
  return value;
}

int main() {
  CHECK_CUDA(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
  agreesWithTheHost([] __host__ __device__(int i) { return polynomial<2, -3, 5>(i); });
  agreesWithTheHost([] __host__ __device__(int i) { return fibonacci(i % 12); });

  Mixed mixed = {'a', 2.5, {2, -4, 6, -8, 10}};
  agreesWithTheHost(
      [mixed] __host__ __device__(int i) { return mixed.tag + int(advance(mixed, i).weight); });

  agreesWithTheHost([] __host__ __device__(int i) {
    int (*const table[])(int) = {twice, square, negate};
    return table[i % 3](i);
  });

  agreesWithTheHost([] __host__ __device__(int i) {
    Shape *shape = i % 2 ? static_cast<Shape *>(new Square(i)) : new Strip(i);
    int area = shape->area();
    delete shape;
    return area;
  });
}
