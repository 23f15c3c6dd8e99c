#!/usr/bin/env bash
# Locks, flags, partial warps, padding and the like raise no alarm, optimised or not, in any order.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

for debug in -g -G; do
  opencuda -arch 90 "$debug" -I "$ROOT/tests/include" "$ROOT/tests/cli/check/idioms.cu" -o idioms
  OPENCUDA_CHECK=memory succeeds ./idioms
  for seed in 0 1; do
    OPENCUDA_CHECK=all OPENCUDA_CHECK_SEED=$seed succeeds ./idioms
    omits opencuda:
  done
done
