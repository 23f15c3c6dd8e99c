#!/usr/bin/env bash
# The project builds without a toolkit only while our headers have every CUDA name that it uses.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

theirs=$(sed -n 's/^OPENCUDA_CUDA_INCLUDE:PATH=//p' "$OPENCUDA_BUILD/CMakeCache.txt")

# The CUDA names in the given files and folders, outside comments and strings, without versions.
names() {
  find "$@" -type f \( -name '*.h' -o -name '*.cpp' -o -name '*.def' \) -exec cat {} + |
    sed -E 's|//.*||; s|"[^"]*"||g; s|_v[0-9]\b||g; /^#include|CUDA_ENABLE_DEPRECATED/d' |
    grep -oE '\b(cuda[A-Z]|cu[A-Z]|CU|PFN_cu)\w+' | sort -u
}

names "$ROOT"/runtime/{cuda,driver,loader,openmp,vgpu} "$ROOT/driver/toolkit" >used
names "$theirs"/{cuda,cudaTypedefs,cuda_runtime_api,driver_types,texture_types}.h >nvidia
names "$ROOT/runtime/own-toolkit/include" >ours
(($(comm -12 used nvidia | wc -l) > 500)) || fail "too few names were found"
! comm -12 used nvidia | comm -23 - ours | grep . ||
  fail "declare those in runtime/own-toolkit/include"
