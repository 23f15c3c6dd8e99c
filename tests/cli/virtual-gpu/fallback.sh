#!/usr/bin/env bash
# A kernel that the vector engine cannot run still runs, and the log says why.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >fib.cu <<'CU'
#include <cstdio>
__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
extern "C" __global__ void tenth(int n) { printf("fib %d\n", fib(n)); }
int main() {
  tenth<<<1, 1>>>(10);
  return cudaGetLastError() || cudaDeviceSynchronize();
}
CU
succeeds opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror fib.cu -o fib
export OPENCUDA_ENGINE=vector
succeeds ./fib
omits engine
OPENCUDA_LOG=engine succeeds ./fib
prints "fib 55" "kernel 'tenth': falls back to the per-thread engine, as it may recurse"
