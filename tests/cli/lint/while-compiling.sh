#!/usr/bin/env bash
# --lint reports from the compiler's own passes, and leaves the output as it is.
# shellcheck source=tests/cli/lint/sources.bash
source "$(dirname "$0")/sources.bash"

succeeds opencuda "${FLAGS[@]}" -c warns.cu -o plain.o
omits CG002
succeeds opencuda "${FLAGS[@]}" --lint -c warns.cu -o linted.o
prints_once "warns.cu:3:3: warning: CG002"
cmp plain.o linted.o || fail "--lint changed the object"

expect_status 1 opencuda "${FLAGS[@]}" --lint -c fails.cu
prints_once "fails.cu:2:23: error: CG003"
[[ ! -e fails.o ]] || fail "an object was written after an error"

cat >device.cu <<'EOF'
__global__ void k() {
#ifdef __CUDA_ARCH__
  if (threadIdx.x) __syncthreads();
#endif
}
EOF
succeeds opencuda "${FLAGS[@]}" --lint -c device.cu
prints_once "device.cu:3:20: warning: CG006"
