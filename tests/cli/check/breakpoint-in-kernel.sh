#!/usr/bin/env bash
# With OPENCUDA_DEBUG, gdb stops at a kernel's source line and knows which thread it is in.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >twice.cu <<'EOF'
__device__ int twice(int value) {
  return 2 * value;
}
__global__ void fill(int *out) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  out[index] = twice(index);
}
int main() {
  int *out;
  cudaMalloc(&out, 24 * sizeof(int));
  fill<<<3, 8>>>(out);
  return cudaFree(out);
}
EOF
opencuda -arch 90 -g -G twice.cu -o twice

OPENCUDA_DEBUG=1 succeeds gdb -batch -nx -ex start \
  -ex 'break twice.cu:6 if blockIdx.x == 2 && threadIdx.x == 5' -ex continue \
  -ex 'print threadIdx' -ex 'print gridDim.x' -ex 'break twice.cu:2' -ex continue -ex 'backtrace 2' ./twice
prints "out[index] = twice(index);" "= {x = 5, y = 0, z = 0}" "= 3" "return 2 * value;" "#1 "

# The line has no host code, and the program has not started.
OPENCUDA_DEBUG=1 succeeds gdb -batch -nx -ex 'break twice.cu:2' -ex run -ex 'print blockDim' ./twice
prints "return 2 * value;" "= {x = 8, y = 1, z = 1}"
