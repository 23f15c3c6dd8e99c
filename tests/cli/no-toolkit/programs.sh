#!/usr/bin/env bash
# Programs of both models, which other tests build with the toolkit, pass without it.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

export OPENCUDA_DEVICES=virtual:sm_90,sm_120
for program in cuda/{atomics,half_precision,language,language_managed,symbols,warp_intrinsics}.cu \
  openmp/c_library.c; do
  succeeds opencuda --no-toolkit -arch 90 -I "$ROOT/tests/include" "$ROOT/tests/programs/$program" -lm -o program
  succeeds ./program
done

# Objects built either way link together, host and device.
cat >shared.h <<'END'
#include <cuda_fp16.h>
__device__ float sum(float4 v, __half2 h, dim3 d);
cudaError_t describe(cudaDeviceProp *properties, cudaStream_t stream, __half2 h, float2 expected);
END
cat >ours.cu <<'END'
#include "shared.h"
__device__ float sum(float4 v, __half2 h, dim3 d) { return v.w + __high2float(h) + d.z; }
cudaError_t describe(cudaDeviceProp *properties, cudaStream_t, __half2 h, float2 expected) {
  return __high2float(h) == expected.y ? cudaGetDeviceProperties(properties, 1) : cudaErrorUnknown;
}
END
cat >theirs.cu <<'END'
#include "shared.h"
#include <cstdio>
__global__ void k() { printf("sum %g\n", sum({0, 0, 0, 100}, __floats2half2_rn(0, 20), {1, 1, 3})); }
int main() {
  cudaDeviceProp properties;
  k<<<1, 1>>>();
  if (cudaDeviceSynchronize() || describe(&properties, 0, __floats2half2_rn(1, 2), {1, 2}))
    return 1;
  printf("major %d\n", properties.major);
}
END
succeeds opencuda --no-toolkit -arch 90 -fgpu-rdc -c ours.cu
succeeds opencuda -arch 90 -fgpu-rdc theirs.cu ours.o -o both
succeeds ./both
prints "sum 123" "major 12"
