#!/usr/bin/env bash
# A region that runs out of heap or stack, or ends itself, is named with the cause.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >failing.cpp <<'EOF'
#include <cassert>
#include <cstdlib>
static int descend(int depth) {
  volatile int frame[64] = {depth};
  return depth ? descend(depth - 1) + frame[depth % 64] : 0;
}
int main(int, char **argv) {
  char failure = argv[1][0];
  char *volatile kept;
#pragma omp target
  if (failure == 'h')
    kept = new char[64 << 20];
  else if (failure == 's')
    descend(1000);
  else if (failure == 'x')
    abort();
  else
    assert(failure == '?');
}
EOF
succeeds opencuda --offload-arch=sm_90 failing.cpp

fails ./a.out heap
prints "failing.cpp:10" LIBOMPTARGET_HEAP_SIZE
LIBOMPTARGET_HEAP_SIZE=100000000 succeeds ./a.out heap

fails ./a.out stack
prints "failing.cpp:10" LIBOMPTARGET_STACK_SIZE
LIBOMPTARGET_STACK_SIZE=400000 succeeds ./a.out stack

fails ./a.out x
prints "failing.cpp:10" "abort() was called"

fails ./a.out assert
prints "failing.cpp:18" "failure == '?'"
