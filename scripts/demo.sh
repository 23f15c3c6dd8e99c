#!/usr/bin/env bash
# Builds one sample for three architectures, lists its images and runs it on three devices.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${OPENCUDA_BUILD:-$PWD/build}
PATH=$build/bin:$PATH
cp samples/saxpy.c "$build"
cd "$build"

show() {
  printf '\n$ %s\n' "$*"
  env "$@"
}

show opencuda --offload-arch=sm_80,sm_90,sm_120 saxpy.c -o saxpy
show opencuda inspect saxpy
show OPENCUDA_DEVICES=virtual:sm_80,sm_90,sm_120 OPENCUDA_LOG=select ./saxpy
