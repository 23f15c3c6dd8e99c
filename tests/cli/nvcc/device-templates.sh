#!/usr/bin/env bash
# Templates that only device code uses get the freedom that they have under nvcc.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >k.cu <<'END'
#ifdef __CUDA_ARCH__
__device__ int twice(int x) { return 2 * x; }
__device__ float atomicMin(float *to, float x) { return *to = fminf(*to, x); }
#endif
template <class T> __device__ int onDevice(T x) { return [=] { return twice(x); }(); }
template <class T> __host__ __device__ int onBoth(T x) { return twice(x) + 1; }

namespace other {
struct Tag {};
__device__ int pick(Tag, Tag) { return -1; }
}
template <class T> struct Base {
  T offset = 100;
  __host__ __device__ int add(T x) const { return offset + x; }
  __device__ static int negate(T x) { return -x; }
  __device__ int pick(other::Tag) const { return 7; }
};
template <class T, class Tag> struct Derived : Base<T> {
  __host__ __device__ int member(T x) const { return add(x); }
  __device__ static int ofClass(T x) { return negate(x); }
  __device__ int inLambda(T x) const { return [=] { return add(x); }(); }
  __device__ int besideUnfit(Tag tag) const { return pick(tag); }
};

template <class T> __global__ void compute(T *out) {
  Derived<int, other::Tag> derived;
  out[0] = 9;
  atomicMin(out, T(3));
  out[1] = onDevice(4);
  out[2] = onBoth(5);
  out[3] = derived.member(1);
  out[4] = derived.ofClass(2);
  out[5] = derived.inLambda(3);
  out[6] = derived.besideUnfit({});
}

int main() {
  float *out;
  cudaMallocManaged(&out, 7 * sizeof *out);
  compute<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  const float expected[] = {3, 8, 11, 101, -2, 103, 7};
  for (int i = 0; i < 7; ++i)
    if (out[i] != expected[i])
      return 1 + i;
#ifdef HOST_CALLS
  return onBoth(1);
#endif
}
END
opencuda-nvcc -arch=sm_90 -Werror all-warnings k.cu -o k
OPENCUDA_DEVICES=virtual:sm_90 ./k

fails opencuda-nvcc -arch=sm_90 -DHOST_CALLS -c k.cu
prints "k.cu:6:" "undeclared identifier 'twice'" "host code uses 'onBoth<int>'"

# The host pass keeps quiet, so the device pass must not.
cat >k.cu <<'END'
template <class T> __global__ void k(T *out) { *out = missing(*out); }
template __global__ void k(int *);
END
fails opencuda-nvcc -arch=sm_90 -c k.cu
prints "k.cu:1:" "undeclared identifier 'missing'"
