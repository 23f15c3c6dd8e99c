#!/usr/bin/env bash
# Thrust, libcu++ and curand's device API compile, with nvcc's macros defined, and run.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

succeeds opencuda-nvcc -arch=sm_90 -I "$ROOT/tests/include" "$ROOT/tests/cli/cuda/header-libraries.cu"
OPENCUDA_DEVICES=virtual:sm_90 succeeds ./a.out
