#!/usr/bin/env bash
# As under nvcc, a store through null faults and an endless loop never ends.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >null.cu <<'EOF'
#include <stdio.h>
__device__ int *none() { return nullptr; }
__global__ void store(int wanted) {
  if (wanted)
    *none() = 1;
}
int main() {
  store<<<1, 1>>>(1);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
EOF
succeeds opencuda null.cu -o null
succeeds ./null
prints cudaErrorIllegalAddress

cat >wait.cu <<'EOF'
__global__ void waitForever(int *cells) {
  while (cells[0] == 0) {
  }
  cells[1] = 1;
}
EOF
succeeds opencuda wait.cu -o wait.ptx
succeeds cat wait.ptx
prints ld.global bra
