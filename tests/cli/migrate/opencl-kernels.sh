#!/usr/bin/env bash
# Address spaces, layouts, names and 32-bit builtins survive in OpenCL C. What cannot be said there
# stops its own kernel and no other.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
cases=$ROOT/tests/migrate/cases/opencl

succeeds opencuda migrate -i "$cases/kernel_corners.cu" -o corners -t opencl
succeeds make -s -C corners/opencl run
prints "-1099511627776 9223372036854775808 48    1  5.00 0.166666666667 x% text??!"
succeeds cat corners/opencl/kernels.cl
prints "#define TILE 4" "typedef float real;" "__constant int primes[TILE] = {2, 3, 5, 7};" \
  "int sum_local(__local const int *values, int count) {" \
  "__local int slots[2][TILE + 1]; // lives in the kernel" "if (get_global_id(0) != 0)"

expect_status 1 opencuda migrate -i "$cases/kernel_limits.cu" -o limits -t opencl
prints "fibonacci is recursive" "both global and local" "inline PTX" "no width or precision"
succeeds jq -e '.programs[0].todos | length == 4' limits/opencl/report.json
succeeds make -s -C limits/opencl run
prints "sound gave 42"
fails make -s -C limits/opencl run ARGS=all
prints "both global and local"
