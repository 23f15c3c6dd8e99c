#!/usr/bin/env bash
# What the SYCL target writes and what it refuses. Running the output takes a SYCL compiler.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
cases=$ROOT/tests/migrate/cases/sycl

succeeds opencuda migrate -i "$cases/corners" -o out -t sycl
prints "only some lanes may come to this __shfl_sync" "nothing calls this function"
omits "different ways to this barrier"

succeeds cat out/sycl/main.cpp
prints "const int i = sycl_item.get_global_id(0);" \
  "auto id = unsigned(sycl_item.get_local_id(0));" \
  "active = false;" "launch.flat_nd_range<2>()" "[[sycl::reqd_sub_group_size(32)]]"
omits threadIdx

succeeds cat out/sycl/memory.cpp
prints $'// One row for each half.\n    sycl::local_accessor<Cell, 2> rows({2, half}, cgh);' \
  "T (&room)[N]" "const int squares[]" "SYCL_EXTERNAL int biased(int &bias, int value)"
omits reqd_sub_group_size

expect_status 1 opencuda migrate -i "$cases/refused.cu" -o refused -t sycl
prints "a static variable" "recursive" "inline PTX" "clock" "returned before this barrier"
