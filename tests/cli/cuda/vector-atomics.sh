#!/usr/bin/env bash
# An atomic addition of a vector takes place even if its result is unused.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >add.cu <<'END'
#include <stdio.h>
__global__ void add(float2 *sum) { atomicAdd(sum, make_float2(1, 2)); }
int main() {
  float2 *sum;
  cudaMallocManaged(&sum, sizeof *sum);
  *sum = {};
  add<<<2, 50>>>(sum);
  cudaDeviceSynchronize();
  printf("%g and %g\n", sum->x, sum->y);
}
END
succeeds opencuda --offload-arch=sm_90 add.cu
succeeds ./a.out
prints "100 and 200"
