#!/usr/bin/env bash
# One binary runs the best image on each device, and says which when asked.
# shellcheck source=tests/cli/selection/both-models.bash
source "$(dirname "$0")/both-models.bash"

build_both --offload-arch=sm_80,sm_90,sm_120
for program in ./cuda ./openmp; do
  succeeds on sm_80,sm_86,sm_90,sm_100,sm_120 OPENCUDA_LOG=select $program
  prints "device 0: arch 800" "device 1: arch 800" "device 2: arch 900" "device 3: arch 900" \
    "device 4: arch 1200"
  prints_once "sm_80) uses cubin sm_80: exact match"
  prints_once "sm_86) uses cubin sm_80"
  prints_once "sm_90) uses cubin sm_90"
  prints_once "sm_100) uses PTX compute_90"
  prints_once "sm_120) uses cubin sm_120"

  succeeds on sm_80,sm_90,sm_120 CUDA_VISIBLE_DEVICES=2,0 OPENCUDA_LOG=launch $program
  prints "device 0: arch 1200" "device 1: arch 800"
  prints_once "on device 1: grid 1x1x1"
  omits "device 2"

  succeeds on sm_90 CUDA_FORCE_PTX_JIT=1 OPENCUDA_LOG=select $program
  prints "uses PTX compute_90: CUDA_FORCE_PTX_JIT is set" "arch 900"
  fails on sm_100,sm_90 CUDA_DISABLE_PTX_JIT=1 $program 1 0
  prints "device 1: arch 900" "no image for device 0" "CUDA_DISABLE_PTX_JIT is set"

  # With none named, the virtual GPU fits the program, and nothing is said.
  succeeds $program
  [[ $OUTPUT == "device 0: arch 1200" ]] || fail "$OUTPUT"
done
