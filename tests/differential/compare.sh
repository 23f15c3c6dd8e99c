#!/usr/bin/env bash
# Builds generated cases with nvcc and with OpenCUDA, runs both on the virtual GPU, and prints the
# cases that differ. Our side is built twice: optimised, and with -G.
#
#   compare.sh FIRST COUNT [FLAG FOR BOTH COMPILERS...]
#
# This writes the source of one case: generate-cases NUMBER 1 tests/differential/*.rules
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/cli/common.sh
source "$here/../cli/common.sh"
# Each kernel runs once, in one thread, so the engine that compiles fastest is best.
export OPENCUDA_DEVICES=virtual:sm_90 OPENCUDA_ENGINE=thread
flags=(-arch=sm_90 -std=c++20 --extended-lambda -w -I "$here" "${@:3}" cases.cu)

"$OPENCUDA_BUILD/tests/differential/generate-cases" "$1" "$2" "$here"/*.rules >cases.cu
succeeds nvcc "${flags[@]}" -c -o nvcc.o
succeeds opencuda nvcc.o -o theirs
timeout 120 ./theirs >expected || fail "nvcc's program stopped after $(tail -n 1 expected)"
[[ $(wc -l <expected) == "$2" ]] || fail "nvcc's program left out some cases"
! grep -E ':$|cudaError' expected || fail "nvcc does not define those cases"

status=0
for level in -O2 -G; do
  succeeds opencuda-nvcc "${flags[@]}" "$level" -o ours
  timeout 120 ./ours >found || status=1
  diff --unchanged-line-format= --old-line-format='nvcc %L' --new-line-format="$level %L" \
    expected found || status=1
done
exit $status
