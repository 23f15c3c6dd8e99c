#!/usr/bin/env bash
# Where no toolkit is found, a build says so once and goes on with ours.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

# A toolkit is known by its cuda.h, and strace makes the one at the fixed place look absent.
hidden() {
  strace -qq -o /dev/null -e trace=%file -e inject=%file:error=ENOENT \
    -P /usr/local/cuda/include/cuda.h -P /usr/local/cuda/targets/x86_64-linux/include/cuda.h \
    -P /opt/cuda/include/cuda.h -P /opt/cuda/targets/x86_64-linux/include/cuda.h \
    env -u CUDA_HOME -u CUDA_PATH PATH=/nowhere XDG_DATA_HOME=/nowhere "$OPENCUDA_BUILD/bin/opencuda" "$@"
}

succeeds hidden -arch 90 "$ROOT/samples/saxpy.c" -o saxpy
prints_once "opencuda: note: no CUDA toolkit found; building as with --no-toolkit"
succeeds ./saxpy
prints right
succeeds hidden --version
prints "no CUDA toolkit"
fails hidden --cuda-path=/nowhere "$ROOT/samples/saxpy.c"
prints "'/nowhere' is not a CUDA toolkit"
