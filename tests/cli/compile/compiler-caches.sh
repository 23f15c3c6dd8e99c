#!/usr/bin/env bash
# ccache, sccache and make see an edit that only one pass does, with both drivers and both models.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

export CCACHE_DIR=$PWD/ccache SCCACHE_DIR=$PWD/sccache SCCACHE_IDLE_TIMEOUT=60
export SCCACHE_SERVER_PORT=$((20000 + $$ % 10000))
succeeds sccache --start-server
trap 'sccache --stop-server >/dev/null; rm -rf "$SCRATCH"' EXIT

cat >k.cu <<'END'
#ifdef __CUDA_ARCH__
#include "device.h"
#else
#include "host.h"
#define DEVICE 0
int value = HOST;
#endif
__global__ void kernel(int *out) { *out = DEVICE; }
END
cat >k.c <<'END'
#ifdef __NVPTX__
#include "device.h"
#else
#include "host.h"
#define DEVICE HOST
#endif
void run(int *out) {
#pragma omp target map(out[0 : 1])
  *out = DEVICE;
}
END

# ccache distrusts a file that has just changed.
define() {
  echo "#define ${1^^} $2" >"$1.h"
  touch -d '1 minute ago' ./*.h k.c k.cu
}

# is_fresh COMMAND...: each state of the headers has an object of its own, which comes back with it.
is_fresh() {
  local state
  for state in "1 1 first" "2 1 device" "1 2 host" "1 1 again"; do
    read -r device host name <<<"$state"
    define device "$device"
    define host "$host"
    succeeds "$@" -o k.o
    mv k.o "$name.o"
  done
  ! cmp -s first.o device.o || fail "$* missed an edit to device code"
  ! cmp -s first.o host.o || fail "$* missed an edit to host code"
  cmp first.o again.o
}

for cache in ccache sccache; do
  is_fresh $cache opencuda-nvcc -arch=sm_90 -c k.cu
  is_fresh $cache opencuda --offload-arch=sm_90 -c k.cu
  is_fresh $cache opencuda --offload-arch=sm_90 -c k.c
done
succeeds ccache --print-stats
prints $'direct_cache_hit\t3'
succeeds sccache --show-stats
[[ $OUTPUT =~ Cache\ hits\ +3 ]] || fail "$OUTPUT"

# The caches leave out of their keys what -Xcompiler passes on.
succeeds ccache opencuda-nvcc -arch=sm_90 -c k.cu -o k.o -Xcompiler -fdata-sections
succeeds readelf -SW k.o
prints .data.value

for command in opencuda:k.c opencuda:k.cu opencuda-nvcc:k.cu; do
  succeeds "${command%:*}" -MM "${command#*:}"
  prints "k.o: k.c" device.h host.h
done
succeeds opencuda-nvcc -E k.cu
prints "*out = 1;"
