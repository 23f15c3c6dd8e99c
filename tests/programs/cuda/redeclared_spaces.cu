// Declarations of one function that differ in __host__ and __device__ make a function for both
// sides, as they do with nvcc.
#include "mirror.h"

// clang-tidy is plain Clang, which refuses these declarations.
#ifdef __clang_analyzer__
#undef __host__
#undef __device__
#undef __global__
#define __host__
#define __device__
#define __global__
#endif

int definedForBoth(int x);
__host__ __device__ int definedForBoth(int x) { return x + 1; }

__host__ __device__ int declaredForBoth(int x);
int declaredForBoth(int x) { return x + 2; }

__device__ int widened(int x);
__host__ __device__ int widened(int x) { return x + 3; }

int widenedAfterDefinition(int x) { return x + 4; }
__host__ __device__ int widenedAfterDefinition(int x);

template <typename T> T generic(T x);
template <typename T> __host__ __device__ T generic(T x) { return x + 5; }

struct Plain {
  Plain(int start);
  __device__ int get() const;
  int value;
};
__host__ __device__ Plain::Plain(int start) : value(start) {}
int Plain::get() const { return value + 6; }

template <typename T> struct Box {
  T get() const;
  template <typename U> U as() const;
  struct Inner {
    T get(T x) const;
  };
  T value;
};
// This instantiates the members' declarations before their definitions are seen.
static_assert(sizeof(Box<int>) + sizeof(Box<int>::Inner) > 0);
template <typename T> __host__ __device__ T Box<T>::get() const { return value + 7; }
template <typename T> template <typename U> __host__ __device__ U Box<T>::as() const {
  return value + 8;
}
template <typename T> __host__ __device__ T Box<T>::Inner::get(T x) const { return x + 9; }

template <typename T> __host__ __device__ T specialized(T x) { return x; }
template <> int specialized<int>(int x) { return x + 10; }

template <typename T> T specializedForBoth(T x) { return x; }
template <> __host__ __device__ int specializedForBoth<int>(int x) { return x + 11; }

template <typename T> __host__ __device__ T instantiated(T x) { return x + 12; }
template int instantiated<int>(int);

int definedLater(int x);
template <typename T> T genericDefinedLater(T x);

constexpr int count = 15;

__host__ __device__ void callAll(int x, int *out) {
  const int results[count] = {definedForBoth(x),
                              declaredForBoth(x),
                              widened(x),
                              widenedAfterDefinition(x),
                              generic(x),
                              Plain(x).get(),
                              Box<int>{x}.get(),
                              Box<int>{x}.as<int>(),
                              Box<int>::Inner().get(x),
                              specialized(x),
                              specializedForBoth(x),
                              instantiated(x),
                              definedLater(x),
                              genericDefinedLater(x),
                              int(Box<long>{x}.get()) + 8};
  for (int i = 0; i < count; ++i)
    out[i] = results[i];
}

__global__ void callOnDevice(int x, int *out) {
  callAll(x, out);
  out[count] = definedLater(x) + genericDefinedLater(x);
}

__host__ __device__ int definedLater(int x) { return x + 13; }
template <typename T> __host__ __device__ T genericDefinedLater(T x) { return x + 14; }

int main() {
  int host[count];
  callAll(100, host);
  Mirror<int> device(count + 1);
  int x = 200, *out = device.device();
  void *arguments[] = {&x, &out};
  CHECK_CUDA(cudaLaunchKernel(callOnDevice, 1, 1, arguments));
  device.download();
  for (int i = 0; i < count; ++i) {
    CHECK_EQ(host[i], 101 + i);
    CHECK_EQ(device[i], 201 + i);
  }
  CHECK_EQ(device[count], 213 + 214);
}
