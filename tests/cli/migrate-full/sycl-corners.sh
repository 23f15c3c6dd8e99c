#!/usr/bin/env bash
# The corners of the SYCL target run and match, and the output needs neither OpenCUDA nor its place.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

succeeds opencuda migrate -i "$ROOT/tests/migrate/cases/sycl/corners" -o out -t sycl
mv out/sycl moved
succeeds env -i PATH=/usr/bin:/bin HOME="$HOME" XDG_DATA_HOME="${XDG_DATA_HOME:-}" \
  ${SYCLCXX:+"SYCLCXX=$SYCLCXX"} make -s -C moved run
prints "a return before barriers: 0 wrong" "the default stream's order: 0 wrong"

fails make -s -C moved tools SYCLCXX=missing
prints "no SYCL compiler"

succeeds opencuda migrate -i "$ROOT/tests/migrate/cases/sycl/shifts.cu" -o shifts -t sycl
succeeds make -s -C shifts/sycl run

# What has a TODO does not build.
fails opencuda migrate -i "$ROOT/tests/migrate/cases/sycl/refused.cu" -o refused -t sycl
fails make -s -C refused/sycl
prints UNTRANSLATED
