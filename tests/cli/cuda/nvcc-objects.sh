#!/usr/bin/env bash
# Objects from nvcc run on our runtime, with their managed variables.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >managed.cu <<'EOF'
__managed__ int total = 3;
__constant__ int step = 10;
__global__ void add() { atomicAdd(&total, step); }
extern "C" int printf(const char *, ...);
int main() {
  int copied = 0;
  total += 1;
  add<<<2, 2>>>();
  cudaMemcpyFromSymbol(&copied, total, sizeof copied);
  printf("%d %d;", copied, total);

  cudaDeviceReset();
  add<<<1, 1>>>();
  cudaDeviceSynchronize();
  printf("%d;", total);

  cudaSetDevice(1);
  add<<<1, 1>>>();
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
EOF
succeeds nvcc -arch=sm_80 --default-stream per-thread -c managed.cu
succeeds opencuda managed.o -o managed
OPENCUDA_DEVICES=virtual:sm_80,sm_80 succeeds ./managed
prints "44 44;13;cudaErrorNotSupported" "__managed__ variable 'total'"
