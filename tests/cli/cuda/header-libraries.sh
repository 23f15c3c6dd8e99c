#!/usr/bin/env bash
# Thrust, libcu++ and curand's device API compile, with nvcc's macros defined, and run.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

succeeds opencuda-nvcc -arch=sm_90 -I "$ROOT/tests/include" "$ROOT/tests/cli/cuda/header-libraries.cu"
OPENCUDA_DEVICES=virtual:sm_90 succeeds ./a.out

# Thrust constructs its elements under opencuda too, where it sees Clang.
cat >constant.cu <<'END'
#include <thrust/uninitialized_copy.h>
#include <thrust/uninitialized_fill.h>
#include <thrust/execution_policy.h>
struct Constant {
  const int value;
  __host__ __device__ Constant(const Constant &other) : value(other.value) {}
};
void construct(Constant *raw, const Constant *source) {
  thrust::uninitialized_fill_n(thrust::device, raw, 8, *source);
  thrust::uninitialized_copy_n(thrust::device, source, 8, raw);
}
END
succeeds opencuda --offload-arch=sm_90 --no-header-cache -fsyntax-only constant.cu
