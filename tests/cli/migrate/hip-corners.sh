#!/usr/bin/env bash
# What HIP spells differently or lacks still runs, and compiles against AMD's headers.
# shellcheck source=tests/cli/migrate/sources.bash
source "$(dirname "$0")/sources.bash"

for source in runtime.cu device.cu driver.cpp; do
  out=${source%.*}
  succeeds opencuda migrate -i "$ROOT/tests/migrate/cases/hip/$source" -o "$out" -t hip
  succeeds make_alone -C "$out/hip" run check-amd
  prints "all is well"
done

succeeds cat runtime/hip/runtime.hip
prints_once "#include <hip/hip_runtime.h>"
prints "add<1><<<1, 1, 0, stream>>>();" "__launch_bounds__(64)"
succeeds cat device/hip/device.hip
prints "__shfl_up(lane, 1, 8)" "__shfl(threadIdx.x, 3, 32)" "warp32::shfl(all, lane, lane + 1)" \
  "first{5, 0, 0, 0}"
