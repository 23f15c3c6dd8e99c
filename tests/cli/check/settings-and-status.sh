#!/usr/bin/env bash
# What the variables choose, what a whole report says, and how findings reach the exit status.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >order.cu <<'EOF'
#include <cstdio>
#include <cstdlib>
__global__ void greet(int *marks) {
  printf("%d.%d ", blockIdx.x, threadIdx.x);
  marks[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}
int main(int, char **argv) {
  int *marks;
  cudaMalloc(&marks, atoi(argv[1]) * sizeof(int));
  greet<<<4, 4>>>(marks);
  cudaFree(marks);
  return atoi(argv[2]);
}
EOF
opencuda -arch 90 -g order.cu -o order

OPENCUDA_CHECK=memory expect_status 1 ./order 15 0
prints_once "order.cu:5: memory: out-of-bounds write of 4 bytes"
prints "in kernel 'greet(int*)', block (3,0,0), thread (3,0,0)" \
  "0 bytes past the end of 60 bytes of device memory allocated at " "order.cu:9" \
  "3.3 " "opencuda: error: OPENCUDA_CHECK made 1 finding"
OPENCUDA_CHECK=memory expect_status 7 ./order 15 7
OPENCUDA_CHECK=race,leak succeeds ./order 15 0

order_with() { OPENCUDA_CHECK=race OPENCUDA_CHECK_SEED=$1 ./order 16 0; }
[[ $(order_with 0) == "0.0 0.1 0.2 0.3 1.0 "* ]] || fail "no seed, and yet $(order_with 0)"
first=$(order_with 1)
[[ $first == "$(order_with 1)" ]] || fail "one seed gives two orders"
[[ $first != "$(order_with 2)" ]] || fail "two seeds give one order"
[[ $(tr ' ' '\n' <<<"$first" | sort | xargs) == "$(order_with 0 | xargs)" ]] ||
  fail "not every thread runs once: $first"

OPENCUDA_CHECK=races succeeds ./order 16 0
prints "OPENCUDA_CHECK=races: 'races' is not a check"
OPENCUDA_CHECK=all OPENCUDA_CHECK_SEED=often succeeds ./order 16 0
prints "OPENCUDA_CHECK_SEED=often: expected a whole number"
