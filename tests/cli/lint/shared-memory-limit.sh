#!/usr/bin/env bash
# CG009: more shared memory than a kernel can have. Of these GPUs, sm_120 has least: 99 KiB.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG009 limits.cu <<'EOF'
#define KIB 1024
#define OPT_IN(kernel, bytes) cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)
__device__ void stage() { __shared__ char s[32 * KIB]; s[0] = 1; }
__global__ void full() { __shared__ char s[48 * KIB]; s[0] = 1; }
__global__ void over() { __shared__ char s[48 * KIB + 1]; s[0] = 1; } // found
__global__ void twice() { stage(); stage(); }
__global__ void withCallee() { __shared__ char s[32 * KIB]; s[0] = 1; stage(); } // found
template <class T> __global__ void fits() { __shared__ T s[8 * KIB]; s[0] = 1; }
template <class T> __global__ void grows() { __shared__ T s[8 * KIB]; s[0] = 1; } // found
template <int> __global__ void dynamic() {}

void launches() {
  fits<float><<<1, 1>>>();
  grows<double><<<1, 1>>>();
  dynamic<0><<<1, 1, 48 * KIB>>>();
  dynamic<0><<<1, 1, 64 * KIB>>>(); // found
  twice<<<1, 1, 32 * KIB>>>(); // found
  OPT_IN(dynamic<1>, 99 * KIB);
  dynamic<1><<<1, 1, 99 * KIB>>>();
  size_t bytes = 128 * KIB;
  OPT_IN(dynamic<2>, bytes); // found
  dynamic<2><<<1, 1, bytes>>>(); // found
}
void adapts(const cudaDeviceProp &gpu) {
  if (gpu.sharedMemPerBlockOptin < 128 * KIB) return;
  OPT_IN(dynamic<3>, 128 * KIB);
  dynamic<3><<<1, 1, 128 * KIB>>>();
}
EOF
prints "needs 131072 bytes of shared memory, but sm_120 allows 101376" "cudaFuncSetAttribute"
