#!/usr/bin/env bash
# Warp operations and intrinsics give CUDA's results without sub-groups, under any control flow.
# Uniform code stays as it is, and what cannot be made right says so.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
cases=$ROOT/tests/migrate/cases/opencl

# runs NAME [SHAPE]: the program checks itself.
runs() {
  succeeds opencuda migrate -i "$cases/$1.cu" -o "$1${2:-}" -t opencl -- "-DSHAPE=${2:-0}"
  succeeds make -s -C "$1${2:-}/opencl" run
  prints "0 wrong"
}
runs divergence
succeeds cat divergence/opencl/kernels.cl
prints "const bool active = warp == 0;" "for (int offset = 16; offset > 0; offset >>= 1) {" \
  "// One warp adds up the others' sums."
runs intrinsics
runs barrier_shapes 1
runs barrier_shapes 2

cat >uniform.cu <<'END'
__global__ void sum(float *values, int n) {
  float sum = values[threadIdx.x];
  for (int offset = n; offset > 0; offset /= 2)
    sum += __shfl_down_sync(~0u, sum, offset);
  if (threadIdx.x > 0)
    return;
  *values = sum;
}
END
succeeds opencuda migrate -i uniform.cu -o uniform -t opencl
succeeds cat uniform/opencl/{kernels,intrinsics}.cl
prints "sum += cuda_shfl_down_float(sum, offset, warpSize, lanes);"
for unneeded in active cuda_ballot cuda_shfl_up POCL; do
  omits $unneeded
done

cat >limits.cu <<'END'
#include <stdio.h>
__global__ void apart(int *out, int limit) {
  int value = threadIdx.x;
  if (threadIdx.x < limit)
    for (int i = 0; i < 2; ++i)
      value += __shfl_xor_sync(~0u, value, 1);
  else
    for (int i = 0; i < 2; ++i)
      value -= __shfl_xor_sync(~0u, value, 1);
  if (limit < 0)
    __trap();
  out[threadIdx.x] = value;
}
__global__ void wait(volatile int *flag) {
  while (*flag == 0) {
  }
}
__global__ void down(float *value) { *value = __fadd_rd(*value, 1); }
int main() {
  int *out;
  cudaMalloc(&out, 64 * sizeof(int));
  for (int limit = 32; limit > 30; --limit) {
    apart<<<1, 64>>>(out, limit);
    printf("%d %s\n", limit, cudaDeviceSynchronize() == cudaSuccess ? "runs" : "fails");
  }
}
END
expect_status 1 opencuda migrate -i limits.cu -o limits -t opencl
succeeds jq -e '.programs[0] | (.todos | map(.line)) == [18] and
  (.warnings | map(.line)) == [4, 11, 15]' limits/opencl/report.json
succeeds make -s -C limits/opencl run
prints "32 runs" "31 fails" warpTakesOneBranch
