#!/usr/bin/env bash
# What lint cannot read is an error that names it, and the other files are still checked.
# shellcheck source=tests/cli/lint/sources.bash
source "$(dirname "$0")/sources.bash"

echo 'int main() { return 1 }' >broken.cu
echo '#include "absent.h"' >includes.cu
printf '\xff\xfei\0' >wide.cu
expect_status 1 opencuda lint broken.cu includes.cu wide.cu missing.cu warns.cu -- "${FLAGS[@]}"
prints "broken.cu:1:22: error: CG000: expected ';'" "'absent.h' file not found" "UTF-16" \
  "cannot read 'missing.cu'" "warns.cu:3:3: warning: CG002"
expect_status 1 opencuda lint --json --enable CG001 broken.cu -- "${FLAGS[@]}"
jq -e '.[0].rule_id == "CG000"' <<<"$OUTPUT" >/dev/null || fail "not JSON alone: $OUTPUT"

expect_status 2 opencuda lint
expect_status 2 opencuda lint notes.h
prints "'notes.h' is not a CUDA, C or C++ source"
expect_status 2 opencuda lint clean.cu -- --no-such-flag
prints "--no-such-flag"
expect_status 2 opencuda lint --wrap-nvcc
