#!/usr/bin/env bash
# --require fails when even one module of a program, or of a library that it loads, has
# no image for a GPU.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

echo '__global__ void portable() {} int main() {}' >main.cu
echo '__global__ void hopperOnly() {}' >hopper.cu
succeeds opencuda -c --offload-arch=sm_80 main.cu
succeeds opencuda -c -fPIC --offload-arch=sm_90a hopper.cu
succeeds opencuda main.o hopper.o -o app

succeeds opencuda inspect main.o --require "8.6;SM_120"
prints "sm_86   yes   cubin sm_80     r" "sm_120  yes   PTX compute_80  r"

expect_status 1 opencuda inspect app --require=sm_90 --require sm_120
prints "sm_90   yes" "sm_120  NO" "no image in 1 of 2 modules" "hopperOnly()"
prints_once "opencuda: error: app would not run on sm_120"

expect_status 1 opencuda inspect app --json --require sm_120
prints '"runs": false'

mkdir lib
succeeds opencuda -shared hopper.o -o lib/libhopper.so
# shellcheck disable=SC2016
succeeds opencuda main.o -Llib -Wl,--no-as-needed -lhopper -Wl,-rpath,'$ORIGIN/lib' -o dynamic
succeeds opencuda inspect dynamic --require H100
succeeds opencuda inspect dynamic --require "RTX 5090" --no-libraries
expect_status 1 opencuda inspect dynamic --require "H100,RTX 5090" --html page.html
prints "lib/libhopper.so has no image" "would not run on RTX 5090 (sm_120)"
OUTPUT=$(<page.html)
prints "Runs on 1 of 2" "<td>RTX 5090</td>" "portable()" 'class="bar"'
rm lib/libhopper.so
succeeds opencuda inspect dynamic --require "RTX 5090"
prints "libhopper.so was not found"

cat >fleet.csv <<'CSV'
name, compute_cap, driver_version
NVIDIA H100 80GB HBM3, 9.0, 580.65.06
NVIDIA H100 80GB HBM3, 9.0, 580.82.07
NVIDIA H100 PCIe, 9.0, 520.61.05
CSV
expect_status 1 opencuda inspect app --require fleet.csv
prints "2  r580    yes" "1  r520    NO" "needs driver r525 (CUDA 12.0) or later"
