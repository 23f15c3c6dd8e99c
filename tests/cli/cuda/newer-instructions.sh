#!/usr/bin/env bash
# Code for sm_90a and sm_120f compiles, and an instruction that the virtual GPU lacks fails by name.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >k.cu <<'END'
#include <cstdio>
__global__ void special(unsigned *out) {
#if __CUDA_ARCH_SPECIFIC__ == 900
  asm volatile("wgmma.fence.sync.aligned;");
#elif __CUDA_ARCH_FAMILY_SPECIFIC__ == 1200
  asm volatile("ldmatrix.sync.aligned.m8n16.x1.b8x16.b4x16_p64 {%0}, [%1];" : "=r"(*out) : "l"(out));
#endif
}
__global__ void ordinary() { printf("ordinary ran\n"); }
int main() {
  special<<<1, 128>>>(nullptr);
  puts(cudaGetErrorName(cudaGetLastError()));
  ordinary<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
END
succeeds opencuda --offload-arch=sm_90a,sm_120f k.cu
OPENCUDA_DEVICES=virtual:sm_90 succeeds ./a.out
prints "cannot run 'wgmma.fence.sync.aligned'" cudaErrorNotSupported "ordinary ran"
OPENCUDA_DEVICES=virtual:sm_120 succeeds ./a.out
prints "cannot run 'ldmatrix.sync.aligned.m8n16.x1.b8x16.b4x16_p64'" cudaErrorNotSupported "ordinary ran"
