#!/usr/bin/env bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

# finds SUBJECT COMMAND...: leaves that check's status, finding and remedy in $OUTPUT.
finds() {
  OUTPUT=$({ "${@:2}" --json 2>/dev/null || true; } |
    jq -r --arg subject "$1" '.checks[] | select(.subject == $subject) | "\(.status): \(.found); \(.remedy)"')
}

succeeds opencuda doctor
[[ $(grep -c "a small program builds and runs" <<<"$OUTPUT") == 2 ]] || fail "$OUTPUT"
expect_status 1 opencuda doctor --cuda-path /nowhere
prints "is not a CUDA toolkit"
finds CUDA_PATH env CUDA_PATH=/nowhere opencuda doctor --quick
prints "warning: '/nowhere' has no include/cuda.h"

mock=(env OPENCUDA_DEVICES=auto LD_LIBRARY_PATH="$OPENCUDA_BUILD/tests/mock")
finds driver "${mock[@]}" MOCK_INIT_STATUS=803 opencuda doctor
prints "error: the GPU driver is installed but does not work" reboot
finds driver "${mock[@]}" MOCK_VERSION=12040 opencuda doctor --quick
prints "warning: r550 (CUDA 12.4) cannot load this toolkit's cubins"
finds "device 1" "${mock[@]}" MOCK_DEVICES="90 61" opencuda doctor --quick
prints "warning: Mock GPU 1, sm_61; it is too old"

# The order of the search, with toolkits that have just enough to be taken for one.
for name in path home nvcc; do
  mkdir -p $name/{bin,include,nvvm/libdevice}
  echo "#define CUDA_VERSION 13000" >$name/include/cuda.h
  touch $name/nvvm/libdevice/libdevice.10.bc
  install /dev/null $name/bin/ptxas
  install /dev/null $name/bin/nvcc
done
export PATH=$PWD/nvcc/bin:$PATH CUDA_PATH=$PWD/path CUDA_HOME=$PWD/home
finds toolkit opencuda doctor --quick --cuda-path nvcc
prints "/nvcc, found through --cuda-path"
finds toolkit opencuda doctor --quick
prints "/home, found through CUDA_HOME"
unset CUDA_HOME
finds toolkit opencuda doctor --quick
prints "/path, found through CUDA_PATH"
unset CUDA_PATH
finds toolkit opencuda doctor --quick
prints "/nvcc, found through ptxas on the PATH"

# strace makes the toolkits at the fixed places look absent.
mkdir links && ln -s "$PWD/nvcc/bin/nvcc" links
hidden=()
for header in {/usr/local,/opt}/cuda/{,targets/x86_64-linux/}include/cuda.h; do hidden+=(-P "$header"); done
finds toolkit strace -qq -o /dev/null -e trace=%file -e inject=%file:error=ENOENT "${hidden[@]}" \
  env PATH="$PWD/links" "$OPENCUDA_BUILD/bin/opencuda" doctor --quick
prints "/nvcc, found through nvcc on the PATH"
