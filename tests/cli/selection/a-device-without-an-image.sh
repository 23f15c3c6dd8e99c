#!/usr/bin/env bash
# It gets a message with the flag to add, never the host, and does not stop the other device.
# shellcheck source=tests/cli/selection/both-models.bash
source "$(dirname "$0")/both-models.bash"

build_both --offload-arch=80-real,90-real
for program in ./cuda ./openmp; do
  fails on sm_120,sm_90 $program 1 0 0
  prints "device 1: arch 900" "this program holds: cubin sm_80, cubin sm_90" \
    "rebuild with: --offload-arch=sm_80,sm_90,sm_120"
  prints_once "opencuda: error: no image for device 0 (Virtual NVIDIA"
  omits "on the host"
  succeeds on sm_120,sm_90 $program 1
  omits "error"
done

fails on sm_120 ./cuda
prints "device 0: cudaErrorNoKernelImageForDevice"
fails on sm_120 ./openmp
prints "in the target region at arch.c:9"
