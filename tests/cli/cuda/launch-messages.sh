#!/usr/bin/env bash
# OPENCUDA_LOG=launch prints each launch; a device with no image says so and spares the others.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >each.cu <<'EOF'
#include <cstdio>
template <typename T> __global__ void idle(T) {}
int main() {
  int count = -1;
  printf("%s;", cudaGetErrorName(cudaGetDeviceCount(&count)));
  for (int device = 0; device < count; ++device) {
    cudaSetDevice(device);
    idle<<<dim3(2, 3), 32, 16>>>(1.0f);
    printf("%s;", cudaGetErrorName(cudaGetLastError()));
  }
  printf("%d devices\n", count);
}
EOF
succeeds opencuda --offload-arch=sm_90 each.cu -o each

OPENCUDA_LOG=launch OPENCUDA_DEVICES=virtual:sm_80,sm_90 succeeds ./each
prints "cudaSuccess;cudaErrorNoKernelImageForDevice;cudaSuccess;2 devices"
prints "no image for device 0" "--offload-arch=sm_80,sm_90"
prints "idle<float>(float) on device 1: grid 2x3x1, block 32x1x1, 16 "
prints_once "opencuda: launch"

CUDA_VISIBLE_DEVICES='' succeeds ./each
prints "cudaErrorNoDevice;0 devices" CUDA_VISIBLE_DEVICES
