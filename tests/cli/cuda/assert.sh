#!/usr/bin/env bash
# A failed device assert names its place and thread, and stops the device with cudaErrorAssert.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >limit.cu <<'EOF'
#include <cassert>
#include <cstdio>
__global__ void check(int limit) { assert(threadIdx.x < limit); }
int main() {
  for (int limit : {4, 3, 4}) {
    check<<<1, 4>>>(limit);
    printf("%s;", cudaGetErrorName(cudaDeviceSynchronize()));
  }
}
EOF
succeeds opencuda --offload-arch=sm_90 limit.cu -o limit
succeeds ./limit
prints "cudaSuccess;cudaErrorAssert;cudaErrorAssert;" "limit.cu:3" "[3,0,0]"
prints_once "threadIdx.x < limit"
