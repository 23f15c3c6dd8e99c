#!/usr/bin/env bash
# Our math library stays within CUDA's error bounds, denormals included.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

succeeds opencuda --no-toolkit -arch 90 -I "$ROOT/tests/include" \
  "$ROOT/tests/cli/no-toolkit/accuracy.cu" -o accuracy
succeeds ./accuracy
prints "float expf(x): " "double ldexp("
