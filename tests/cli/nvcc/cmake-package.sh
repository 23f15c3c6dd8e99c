#!/usr/bin/env bash
# find_package(OpenCUDA) adds offload to a C project, and pkg-config names the compiler.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cp "$ROOT/samples/saxpy.c" .
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(Saxpy C)
find_package(OpenCUDA 0.1 REQUIRED)
add_executable(saxpy saxpy.c)
opencuda_offload(saxpy ARCHITECTURES 80 sm_90)
END
succeeds cmake -S . -B build -G Ninja -DCMAKE_PREFIX_PATH="$OPENCUDA_BUILD"
succeeds cmake --build build
OPENCUDA_DEVICES=virtual:sm_90 OPENCUDA_LOG=select succeeds build/saxpy
prints right "cubin sm_90"

succeeds "$(PKG_CONFIG_PATH=$OPENCUDA_BUILD/lib/pkgconfig pkg-config --variable=compiler opencuda)" --version
prints opencuda
