#!/usr/bin/env bash
# An a image serves one capability, an f image its family, and PTX all that come later.
# shellcheck source=tests/cli/selection/both-models.bash
source "$(dirname "$0")/both-models.bash"

build_both --offload-arch=compute_80,sm_90a,sm_100f
for program in ./cuda ./openmp; do
  succeeds on sm_80,sm_90,sm_103,sm_120 OPENCUDA_LOG=select $program
  prints "sm_80) uses PTX compute_80" "sm_90) uses cubin sm_90a" "sm_103) uses cubin sm_100f" \
    "sm_120) uses PTX compute_80"
  prints "device 0: arch 800" "device 1: arch 900" "device 2: arch 1000" "device 3: arch 800"
done
