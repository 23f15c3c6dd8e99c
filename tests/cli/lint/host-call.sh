#!/usr/bin/env bash
# CG003: device code calls a host-only function. Clang refuses some such calls itself.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG003 calls.cu <<'EOF'
#include <cassert>
#include <cstdio>
#define LOG(x) log_it(x)
void log_it(int);
namespace util { int parse(int); }
struct Widget { Widget(int); int size() const; __device__ int ok() const; };
int either(int);
__device__ int either(int);
constexpr int twice(int x) { return 2 * x; }

__device__ void direct(int x) { log_it(x); } // found
__global__ void qualified(int *x) { *x = util::parse(1); } // found
__global__ void method(Widget *w) { w->ok(); w->size(); } // found
__global__ void constructor() { Widget w(1); } // found
__global__ void library(int *x) { *x = rand(); } // found
__global__ void macro() { LOG(1); } // found
__global__ void lambda() { [] { log_it(1); }(); } // found
template <class T> __global__ void typed(T x) { log_it(x); } // found

inline __host__ __device__ void reached() { log_it(1); } // found
inline __host__ __device__ void onlyFromHost() { log_it(1); }
template <class T> __host__ __device__ T generic(T x) { return util::parse(x); } // found
__host__ __device__ float both(float x) {
  assert(x > 0);
  printf("%f", x);
  free(malloc(4));
  delete new int;
  return sqrtf(x) + std::abs(x) + either(1) + twice(x) + min(1, (int)x) + __builtin_expect(x, 1);
}
__global__ void uses(float *x) { reached(); *x = both(generic(*x)); }
void host() { onlyFromHost(); log_it(1); typed<<<1, 1>>>(1); }
EOF
prints "error: CG003: device code calls the host-only function 'log_it'" "'Widget::size'"
expect_status 1 opencuda lint --enable CG003 calls.cu -- "${FLAGS[@]}"

finds CG003 branches.cu <<'EOF'
void onHost();
__host__ __device__ void right() {
#ifndef __CUDA_ARCH__
  onHost();
#endif
}
__host__ __device__ void wrong() {
#if __CUDA_ARCH__ >= 900
  onHost(); // found
#endif
}
EOF
