#!/usr/bin/env bash
# Reading a result without waiting for it goes wrong on the virtual GPU, as it may on hardware.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >early.cu <<'EOF'
#include <cstdio>
__global__ void answer(int *out) { *out = 42; }
int main() {
  int *device, *host;
  cudaMalloc(&device, sizeof(int));
  cudaMallocHost(&host, sizeof(int));
  *host = 0;
  answer<<<1, 1>>>(device);
  cudaMemcpyAsync(host, device, sizeof(int), cudaMemcpyDeviceToHost);
  printf("before %d,", *host);
  cudaDeviceSynchronize();
  printf("after %d\n", *host);
}
EOF
succeeds opencuda --offload-arch=sm_90 early.cu -o early
succeeds ./early
prints "before 0,after 42"
