#!/usr/bin/env bash
# A seeded sample of the census of the language. Its tables hold what nvcc does, so it needs no nvcc.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

COMPILERS=opencuda-nvcc ARCHS='90 120' succeeds "$ROOT/tests/census/language/run.sh" --seed 1
