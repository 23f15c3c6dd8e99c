#!/usr/bin/env bash
# The virtual GPU executes PTX, and says so when there is none. A real one does not need it.
# shellcheck source=tests/cli/selection/both-models.bash
source "$(dirname "$0")/both-models.bash"

build_both --offload-arch=sm_90 --no-ptx
for program in ./cuda ./openmp; do
  fails $program
  prints "cannot run cubin sm_90" "rebuild without --no-ptx"
  succeeds on_mock $program
  prints "mock: launch on device 0"
done
