#!/usr/bin/env bash
# The loads that nvcc would make: whole vectors, and several in flight in a loop.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >kernels.cu <<'EOF'
#define KERNEL extern "C" __global__ void
#define STRIDED for (int i = threadIdx.x; i < n; i += blockDim.x)
KERNEL copy(float4 *out, const float4 *in) { out[threadIdx.x] = in[threadIdx.x]; }
KERNEL tile(float *out, int n) {
  __shared__ __align__(16) float rows[64][128];
  const int first = threadIdx.x / 16 * 8;
  rows[threadIdx.y][threadIdx.x] = n;
  __syncthreads();
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < 8; ++i)
      sum += rows[k][first + i];
  *out = sum;
}
KERNEL sum(float *out, const float *in, int n) {
  float sum = 0;
  STRIDED sum += in[i];
  *out = sum;
}
KERNEL forbidden(float *out, const float *in, int n) {
  float sum = 0;
#pragma unroll 1
  STRIDED sum += in[i];
  *out = sum;
}
KERNEL apart(float *__restrict__ out, const float *__restrict__ in, int n) { STRIDED out[i] = in[i]; }
KERNEL overlapping(float *out, const float *in, int n) { STRIDED out[i] = in[i]; }
KERNEL counted(float *out, const float4 *in) {
  float sum = 0;
  for (int i = 0; i < 1024; ++i) {
    const float4 each = in[i];
    sum = sum * each.x + each.y * each.z + each.w;
  }
  *out = sum;
}
EOF
succeeds opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror -c kernels.cu
cuobjdump -ptx -arch sm_90 kernels.o >kernels.ptx

# loads KERNEL COUNT FORM: all its loads but those of parameters.
loads() {
  OUTPUT="[$(sed -n "/entry $1(/,/^}/p" kernels.ptx | grep -oE 'ld\.(global|shared)[.a-z0-9]*' |
    sort | uniq -c | xargs)]"
  prints "[$2 $3]"
}

loads copy 1 ld.global.v4.b32
loads tile 2 ld.shared.v4.b32
loads sum 5 ld.global.b32
loads forbidden 1 ld.global.b32
loads apart 5 ld.global.nc.b32
loads overlapping 1 ld.global.b32
loads counted 16 ld.global.v4.b32
