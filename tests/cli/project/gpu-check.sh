#!/usr/bin/env bash
# The archive's folder runs by itself, and its table tells the truth.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

succeeds "$ROOT/tests/gpu-check/pack.sh" "$PWD/packed" "$ROOT/samples/saxpy.c"
mv packed moved
succeeds env LD_DEBUG=libs LD_DEBUG_OUTPUT="$PWD/loaded" moved/run --virtual
prints "2 passed, 0 failed"
succeeds grep -hE 'calling init: .*lib(omp|opencuda|LLVM)' loaded.*
prints moved/system/libomptarget moved/lib/libopencuda-vgpu
omits /usr/lib
omits "$ROOT"

# As on a machine whose C library is older than ours.
echo "glibc 99" >moved/system/libc/version
succeeds moved/run --virtual
prints "2 passed, 0 failed" "cubin sm_90" "PTX compute_90"

# Without a GPU nothing may pass.
fails env CUDA_VISIBLE_DEVICES= moved/run
prints FAIL "0 passed, 2 failed"
