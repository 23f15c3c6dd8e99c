#!/usr/bin/env bash
# Under FP_CONTRACT OFF a product is rounded before it is added, and elsewhere it is still fused.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >errors.h <<'EOF'
#include <stdio.h>
#define ERROR_OF_SQUARE(T, v) T square = (T)v[0] * (T)v[1]; return square - (T)v[2]
#define FUNCTIONS(T)                                                                               \
  static PLACE double rounded_##T(const double *v) {                                               \
    _Pragma("STDC FP_CONTRACT OFF") ERROR_OF_SQUARE(T, v);                                         \
  }                                                                                                \
  static PLACE double fused_##T(const double *v) { ERROR_OF_SQUARE(T, v); }
FUNCTIONS(float)
FUNCTIONS(double)
#define D 1 + 0x1p-30, 1 + 0x1p-30, 1 + 0x1p-29
#define F 1 + 0x1p-15, 1 + 0x1p-15, 1 + 0x1p-14
#define INPUTS {D, D, F, F}
#define SHOW(v)                                                                                    \
  printf("%a %a %a %a", rounded_double(v), fused_double(v + 3), rounded_float(v + 6),              \
         fused_float(v + 9))
EOF
cat >region.c <<'EOF'
#define PLACE
#include "errors.h"
int main(void) {
  double v[] = INPUTS;
#pragma omp target
  SHOW(v);
}
EOF
cat >kernel.cu <<'EOF'
#define PLACE __device__
#include "errors.h"
__device__ double v[] = INPUTS;
__global__ void show() { SHOW(v); }
int main() {
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
EOF
for source in region.c kernel.cu; do
  succeeds opencuda --offload-arch=sm_90 $source
  succeeds ./a.out
  prints "0x0p+0 0x1p-60 0x0p+0 0x1p-30"
done
