#!/usr/bin/env bash
# Only devices of one kind are peers, so the multi-device program's kernel on a peer's memory
# needs a run of its own.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

succeeds opencuda --offload-arch=sm_90 -I "$ROOT/tests/include" \
  "$ROOT/tests/programs/cuda/multi_device.cu"
OPENCUDA_LOG=launch OPENCUDA_DEVICES=virtual:sm_90,sm_90 succeeds ./a.out
prints "on device 1: grid 1x1x1, block 1x1x1"
