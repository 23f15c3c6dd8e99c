#!/usr/bin/env bash
# make demo's script shows three images on three devices.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

succeeds "$ROOT/scripts/demo.sh"
prints "device 0 ran the code for sm_80: right" "device 1 ran the code for sm_90: right" \
  "device 2 ran the code for sm_120: right" "cubin sm_120"
