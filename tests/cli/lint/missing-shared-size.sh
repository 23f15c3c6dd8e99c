#!/usr/bin/env bash
# CG004: a kernel uses extern __shared__, and its launch gives no size.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG004 shared.cu <<'EOF'
#define DYNAMIC(type, name) extern __shared__ type name[]
#define LAUNCH(kernel) kernel<<<1, 32>>>()
extern __shared__ int global[];
template <class T> struct Shared { __device__ operator T *() { DYNAMIC(char, raw); return (T *)raw; } };
__device__ void inner() { global[0] = 1; }
__device__ void outer() { inner(); }
__global__ void direct() { DYNAMIC(float, s); s[0] = 1; }
__global__ void throughCallee() { outer(); }
__global__ void fixed() { __shared__ int s[32]; s[0] = 1; }
__global__ void optional(bool staged) { if (staged) inner(); }
__global__ void switched(bool staged) { if (staged) global[0] = 1; }
template <class T> __global__ void typed() { T *s = Shared<T>(); s[0] = 1; }
template <bool Staged> __global__ void chosen() { if constexpr (Staged) inner(); }

void launches(size_t bytes, cudaStream_t stream) {
  direct<<<1, 32>>>(); // found
  direct<<<1, 32, 0, stream>>>(); // found
  direct<<<1, 32, 128>>>();
  direct<<<1, 32, bytes, stream>>>();
  throughCallee<<<1, 32>>>(); // found
  fixed<<<1, 32>>>();
  optional<<<1, 32>>>(true); // found
  switched<<<1, 32>>>(false);
  typed<double><<<1, 32>>>(); // found
  typed<double><<<1, 32, 32 * sizeof(double)>>>();
  chosen<true><<<1, 32>>>(); // found
  chosen<false><<<1, 32>>>();
  LAUNCH(direct); // found
  LAUNCH(fixed);
  auto *pointer = direct;
  pointer<<<1, 32>>>(); // found
  cudaLaunchKernel((void *)direct, 1, 32, nullptr, 0); // found
}
EOF
prints "'throughCallee' uses the extern __shared__ array 'global' at line 5"
