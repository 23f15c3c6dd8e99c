#!/usr/bin/env bash
# A failed construct is named by file and line, with what to change, even without -g.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

source_file=$ROOT/tests/cli/openmp-host/mistakes.c
opencuda --offload-arch=sm_90 "$source_file"

# mistake NAME TEXT...
mistake() {
  expect_status 1 ./a.out "$1"
  prints "at mistakes.c:$(grep -n "// $1\$" "$source_file" | cut -d: -f1)" "${@:2}"
  omits "omptarget"
}

mistake absent "'values[0:10]' (40 bytes) must be present on the device" "target enter data"
mistake stale "'values[5:5]' (20 bytes) must be present" "in the target update"
mistake grown "'values[5:10]' (40 bytes) overlaps 40 bytes that are already mapped"
mistake unmapped "CUDA_ERROR_ILLEGAL_ADDRESS" "add map(forgotten[0:LENGTH])"
mistake huge "cannot allocate 4398046511104 bytes on device 0" "check the lengths"
mistake launch "cannot give each team 1048576 bytes of shared memory"
mistake asserts "values[0] == 1" CUDA_ERROR_ASSERT
mistake sides "uses different variables on the host and on the device"
mistake strided "'values[0:4:2]' (4 bytes) must be present"
fails ./a.out badFree
prints "cannot free memory on device 0" omp_target_free

# The remedies work.
mistake heap "the heap of device 0" LIBOMPTARGET_HEAP_SIZE
succeeds env LIBOMPTARGET_HEAP_SIZE=40000000 ./a.out heap
mistake recursion LIBOMPTARGET_STACK_SIZE
succeeds env LIBOMPTARGET_STACK_SIZE=500000 ./a.out recursion

mock=(env OPENCUDA_DEVICES=real LD_LIBRARY_PATH="$OPENCUDA_BUILD/tests/mock")
fails "${mock[@]}" MOCK_LAUNCH_STATUS=701 ./a.out asserts
prints "cannot launch a kernel on device 0" "ask for fewer threads"
succeeds "${mock[@]}" MOCK_DEVICES="90 90" LIBOMPTARGET_STACK_SIZE=9000 ./a.out recursion
prints "limit 0 of device 0 is 9000"
omits "device 1"
