#!/usr/bin/env bash
# Launches as Visual Studio formats them.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

echo '#define CONFIGURED(threads) << <1, threads>> >' >launch.h
cat >spaced.cu <<'END'
#include <stdio.h>
#define TEXT(...) #__VA_ARGS__
template <class T> struct Box {};
template <class T> int operator<<(Box<T>, int bits) { return bits; }
template int operator<< <Box<Box<int>> >(Box<Box<Box<int>>>, int);
template <class T> __global__ void show(T value) { printf("%d of %d\n", value, blockDim.x); }
int main() {
  show<int> << <1, (4 >> 2) >> > (7);
  show << < dim3(1),
      1 >> >(8);
  cudaDeviceSynchronize();
  puts("a << <b >> > (c)");
  puts(R"(d<< <e>> >(f))");
  puts(TEXT(g << <h>> > (i)));
}
END
succeeds opencuda-nvcc -arch=sm_90 spaced.cu
succeeds ./a.out
prints "7 of 1" "8 of 1" "a << <b >> > (c)" "d<< <e>> >(f)" "g << <h>> > (i)"
succeeds opencuda migrate -i spaced.cu -o out -t opencl
succeeds grep -F "show<int>(ocl::Launch(1, (4 >> 2)), 7)" out/opencl/spaced.cpp

cat >forms.cu <<'END'
#include "launch.h"
#include <stdio.h>
template <class T> struct Box { static constexpr int size = 4; };
__global__ void show() { if (!threadIdx.x) printf("%d threads\n", blockDim.x); }
template <int n> void launch() { show<< <1, n>>>(); }
int main() {
  show CONFIGURED(2)();
  show<<<1, 3>> >();
  show<< <1, Box<Box<Box<int>> >::size>> >();
  launch<5>();
  cudaDeviceSynchronize();
}
END
succeeds opencuda -arch=sm_90 forms.cu
succeeds ./a.out
prints {2,3,4,5}" threads"
