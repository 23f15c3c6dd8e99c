#!/usr/bin/env bash
# C++ in device code keeps its meaning and its wording as OpenCL C, or is refused by name.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"
cases=$ROOT/tests/migrate/cases/tree

succeeds opencuda migrate -i "$cases/language.cu" -o language -t opencl --verify
prints "ran and matched"
succeeds cat language/opencl/kernels.cl
prints "// A point in the plane." "int x; // east" "total += 1; // and on" "#pragma unroll 2" \
  "int grid[SIDE][SIDE + 1]" "case Green:" "0x0b" "(Point a, int by)" "Stack_short_2_push("

succeeds opencuda migrate -i "$cases/sources" -o sources -t opencl --verify -- -fgpu-rdc
prints "ran and matched"
succeeds cat sources/opencl/kernels.cl
prints_once "int halved("

expect_status 1 opencuda migrate -i "$cases/unsupported.cu" -o unsupported -t opencl
prints "inline PTX" "a virtual call" "pointer to function" "Flags (which has bit-fields)" \
  "a destructor" "stores its object's address" "std::array<int, 2>" \
  "cooperative_groups::grid_group::sync" "elsewhere (which no source defines)" "todo: goto"
succeeds sed '/^#ifdef OPENCUDA_TODO/,/^#endif/d' unsupported/opencl/kernels.cl
prints_once "__kernel"
prints "unharmed"
