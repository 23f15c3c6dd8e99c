#!/usr/bin/env bash
# Each file launches its own instance of a kernel template, and each library its own kernels.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >part.cu <<'EOF'
template <typename T> __global__ void fill(T *value) { *value = VALUE; }
#ifdef LIBRARY
__device__ int step = VALUE;
__global__ void add(int *value) { *value += 10 * step; }
#endif
void NAME(int *value) {
  fill<<<1, 1>>>(value);
#ifdef LIBRARY
  add<<<1, 1>>>(value);
#endif
  cudaDeviceSynchronize();
}
template __global__ void fill(int *);
EOF
cat >main.cu <<'EOF'
#include <stdio.h>
template <typename T> __global__ void fill(T *value);
void first(int *), second(int *);
int main() {
  int *values;
  cudaMallocManaged(&values, 3 * sizeof(int));
  fill<<<1, 1>>>(values + 2);
  first(values);
  second(values + 1);
  printf("%d %d, declared %d\n", values[0], values[1], values[2]);
}
EOF
succeeds opencuda-nvcc -c main.cu

# run SUFFIX FLAG...
run() {
  succeeds opencuda-nvcc "${@:2}" -DNAME=first -DVALUE=1 part.cu -o "first.$1"
  succeeds opencuda-nvcc "${@:2}" -DNAME=second -DVALUE=2 part.cu -o "second.$1"
  succeeds opencuda main.o "$PWD/first.$1" "$PWD/second.$1" -o app
  succeeds ./app
}

run o -c
prints "1 2, declared 1"
run so -shared -Xcompiler -fPIC -DLIBRARY -rdc=true
prints "11 22, declared 1"

succeeds opencuda-nvcc -c -DLIBRARY -DNAME=first -DVALUE=1 part.cu \
  -static-global-template-stub=false -device-entity-has-hidden-visibility=false
succeeds readelf --wide --symbols part.o
omits PROTECTED
omits .own
