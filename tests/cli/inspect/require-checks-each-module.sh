#!/usr/bin/env bash
# --require fails when even one module of a program has no image for a GPU.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

echo '__global__ void portable() {} int main() {}' >main.cu
echo '__global__ void hopperOnly() {}' >hopper.cu
succeeds opencuda -c --offload-arch=sm_80 main.cu
succeeds opencuda -c --offload-arch=sm_90a hopper.cu
succeeds opencuda main.o hopper.o -o app

succeeds opencuda inspect main.o --require "8.6;SM_120"
prints "sm_86: runs, from cubin sm_80, with driver r" "sm_120: runs, from PTX compute_80"

expect_status 1 opencuda inspect app --require=sm_90 --require sm_120
prints "sm_90: runs" "sm_120: does not run: no image in 1 of 2 modules" "hopperOnly()"
prints_once "opencuda: error: app would not run on sm_120"

expect_status 1 opencuda inspect app --json --require sm_120
prints '"runs": false'
