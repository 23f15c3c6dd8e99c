#!/usr/bin/env bash
# The tables in docs/cuda.md are what scripts/api-coverage.sh makes of the libraries.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

headers=$(sed -n 's/^OPENCUDA_CUDA_INCLUDE:PATH=//p' "$OPENCUDA_BUILD/CMakeCache.txt")
if ! grep -qx '#define CUDA_VERSION 13000' "$headers/cuda.h"; then
  echo "the tables are of CUDA 13.0, which is not here"
  exit 0
fi
"$ROOT/scripts/api-coverage.sh" | diff "$ROOT/docs/cuda.md" - ||
  fail "run scripts/api-coverage.sh --write"
