#!/usr/bin/env bash
# An object that is older than the driver is destroyed after the driver's own exit handlers have
# run. Its calls must work or be refused, and never crash.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >late.cu <<'EOF'
#include <cstdio>
__global__ void first(int *data) { *data = 1; }
__global__ void last(int *data) { *data += 41; }
struct Owner {
  int *data = nullptr;
  ~Owner() {
    int seen = 0;
    last<<<1, 1>>>(data);
    cudaMemcpy(&seen, data, sizeof seen, cudaMemcpyDeviceToHost);
    printf("%s %d\n", cudaGetErrorName(cudaGetLastError()), seen);
    cudaFree(data);
  }
} owner;
int main() {
  cudaMalloc(&owner.data, sizeof(int));
  first<<<1, 1>>>(owner.data);
  return cudaStreamSynchronize(nullptr);
}
EOF
succeeds opencuda --offload-arch=sm_90 late.cu
succeeds ./a.out
[[ $OUTPUT == "cudaSuccess 42" ]] || prints cudaErrorCudartUnloading
