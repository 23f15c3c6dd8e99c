#!/usr/bin/env bash
# Launches as Visual Studio formats them.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >spaced.cu <<'END'
#include <stdio.h>
template <class T> struct Box {};
template <class T> int operator<<(Box<T>, int bits) { return bits; }
template int operator<< <Box<Box<int>> >(Box<Box<Box<int>>>, int);
template <class T> __global__ void show(T value) { printf("%d of %d\n", value, blockDim.x); }
int main() {
  show<int> << <1, (4 >> 2) >> > (7);
  show << < dim3(1),
      1 >> >(8);
  cudaDeviceSynchronize();
  puts("a << <b >> > c");
}
END
succeeds opencuda-nvcc -arch=sm_90 spaced.cu
succeeds ./a.out
prints "7 of 1" "8 of 1" "a << <b >> > c"
succeeds opencuda migrate -i spaced.cu -o out -t opencl
succeeds grep -F "show<int>(ocl::Launch(1, (4 >> 2)), 7)" out/opencl/spaced.cpp
