#!/usr/bin/env bash
# The library keeps up with NVIDIA's headers.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

library=$OPENCUDA_BUILD/lib/opencuda/libopencuda-cudart.so.1
headers=$(sed -n 's/^OPENCUDA_CUDA_INCLUDE:PATH=//p' "$OPENCUDA_BUILD/CMakeCache.txt")
nm -D --defined-only --format=just-symbols "$library" | sort >exported

# Each function that the header renames for a per-thread default stream has that name too.
sed -nE 's/.*#define (\w+) +__CUDART_API_(PT..)\(.*/\1 \1_\L\2/p' "$headers/cuda_runtime_api.h" |
  sort -u | join -o 1.2 - exported | sort >wanted
grep -E '^cuda.*_pt(ds|sz)$' exported | grep -v '_v[23]_' | diff - wanted || fail "per-thread names differ"

sed -nE 's/^[ ,]+(cudaSuccess|cudaError\w+) += .*/\1/p' "$headers/driver_types.h" | sort >codes
sed -nE 's/^ERROR\((\w+),.*/\1/p' "$ROOT/runtime/cuda/Errors.def" | sort | diff - codes ||
  fail "Errors.def and the header list different codes"

echo 'int main() { return cudaDestroyExternalMemory(nullptr); }' >missing.cu
fails opencuda --offload-arch=sm_90 missing.cu
prints cudaDestroyExternalMemory
