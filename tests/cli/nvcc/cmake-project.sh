#!/usr/bin/env bash
# CMake takes opencuda-nvcc as its CUDA compiler, and the host's own compiler links the result.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

export XDG_STATE_HOME="$PWD/state folder"
succeeds cmake -S "$ROOT/tests/cli/nvcc/project" -B build -G Ninja -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_CUDA_COMPILER=opencuda-nvcc -DCMAKE_CUDA_ARCHITECTURES="80;90;120"
succeeds cmake --build build
for sm in 80 90 120; do
  OPENCUDA_DEVICES=virtual:sm_$sm succeeds build/app
  prints "arch ${sm}0, program 15, plugin 21"
done

# Installing drops the run path, and the program must still find the runtime.
succeeds cmake --install build --prefix installed --strip
rm -r build "$XDG_STATE_HOME"
LD_LIBRARY_PATH=$PWD/installed/lib succeeds installed/bin/app
prints "program 15, plugin 21"
