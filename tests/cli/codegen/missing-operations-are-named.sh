#!/usr/bin/env bash
# What the back end cannot compile is an error that names the operation, the function and the line.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >region.c <<'EOF'
#include <math.h>
static double gain(double x) { return tanhl(x); }
int main(int argc, char **argv) {
  double x = argc;
  __int128 wide = 0;
#pragma omp target map(x, wide)
  {
    x = gain(x);
    __atomic_fetch_add(&wide, 1, __ATOMIC_SEQ_CST);
    __builtin___clear_cache((char *)&x, (char *)&wide);
  }
}
EOF
fails opencuda --offload-arch=sm_80 -w region.c
prints "'tanh' on long double is not supported" "'gain' (region.c:2)" \
  "the target region on line 6 in 'main' (region.c:8)" \
  "an atomic operation on 16 bytes" "region.c:9" "__builtin___clear_cache" "region.c:10"
omits crashed

cat >kernel.cu <<'EOF'
typedef float Pair __attribute__((ext_vector_type(2)));
__global__ void compute(Pair pair, _Float16 half, double large) {
  pair = __builtin_elementwise_pow(pair, pair);
  printf("%.0f %.0f %.0f %.0f", pair.x, pair.y, (double)__builtin_elementwise_exp10(half),
         (double)((__int128)large >> 90));
}
int main() {
  compute<<<1, 1>>>(Pair{2, 3}, 2, 0x5p90);
  return cudaDeviceSynchronize();
}
EOF
succeeds opencuda --offload-arch=sm_90 kernel.cu
succeeds ./a.out
prints "4 27 100 5"
