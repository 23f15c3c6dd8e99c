#!/usr/bin/env bash
# CG007: a kernel is passed a pointer that only the host can follow.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG007 pointers.cu <<'EOF'
#include <vector>
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
struct View { float *data; float *unused; };
struct Managed { void *operator new(size_t n) { void *p; cudaMallocManaged(&p, n); return p; } };
__device__ float onDevice[4];
__managed__ float shared[4];
float onHost[4];
__global__ void k(const float *p) { printf("%f", *p); }
__global__ void ignores(float *) {}
__global__ void view(View v) { *v.data = 1; }
template <class T> __global__ void typed(T *p) { *p = T(); }
template <class T> void run(T *p) { typed<<<1, 1>>>(p); } // found
void outside(float *p) { k<<<1, 1>>>(p); }

void launches(bool pageable) {
  float *h = (float *)malloc(4), *registered = new float, *d, *pinned, *managed, stack[4], one;
  cudaMalloc(&d, 4);
  cudaMallocHost(&pinned, 4);
  cudaMallocManaged(&managed, 4);
  cudaHostRegister(registered, 4, 0);
  std::vector<float> v(4);
  k<<<1, 1>>>(h + 1); // found
  k<<<1, 1>>>(stack); // found
  k<<<1, 1>>>(&one); // found
  k<<<1, 1>>>(onHost); // found
  k<<<1, 1>>>(v.data()); // found
  k<<<1, 1>>>(onDevice); // found
  k<<<1, 1>>>(shared);
  k<<<1, 1>>>(&d[1]);
  k<<<1, 1>>>(pinned);
  k<<<1, 1>>>(registered);
  k<<<1, 1>>>(nullptr);
  k<<<1, 1>>>(pageable ? h : managed);
  ignores<<<1, 1>>>(h);
  view<<<1, 1>>>(View{d, h});
  view<<<1, 1>>>(View{h, d}); // found
  typed<<<1, 1>>>(new Managed);
  typed<<<1, 1>>>(new int); // found
  LAUNCH(k, d);
  LAUNCH(k, h); // found
  run(d);
  run(h);
}
EOF
prints "points to host memory, from malloc at line 16" "the field 'data' of" "cudaGetSymbolAddress"
