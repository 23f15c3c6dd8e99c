#!/usr/bin/env bash
# What CUDA and OpenMP cannot share is a compile error.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

cat >shared.cu <<'END'
__device__ int variable;
__constant__ int table[2];
__device__ int deviceOnly() { return 1; }
__host__ __device__ int readTable() {
#ifdef __CUDA_ARCH__
  return table[1];
#else
  return 0;
#endif
}
int main() {
  int x;
#pragma omp target map(from : x)
#ifdef CALL
  x = deviceOnly();
#else
  x = variable + readTable();
#endif
  return x;
}
END
expect_status 1 opencuda -arch 80,90,120 -Wall -Werror -fopenmp -c shared.cu
prints_once "shared.cu:17:7: error: a target region cannot use the __device__ variable 'variable'"
prints_once "shared.cu:6:10: error: a target region cannot use the __constant__ variable 'table'"
sed -i '1i #define CALL' shared.cu
expect_status 1 opencuda -arch 80,90,120 -Wall -Werror -fopenmp -c shared.cu
prints "deviceOnly"
