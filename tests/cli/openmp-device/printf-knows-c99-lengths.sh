#!/usr/bin/env bash
# Device printf prints what the host's does, in both models.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >show.h <<'EOF'
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#define SHOW(n)                                                                                    \
  printf("%zu %5td %-jd| %hhd %hhx %F 100%%\n", (size_t)n << 33, (ptrdiff_t)-n,                    \
         (intmax_t)n << 40, n + 250, -n, n / 4.0),                                                 \
      printf(n > 5 ? "big %zx\n" : "small %zu\n", (size_t)n << 36),                               \
      printf(n > 5 ? "%s %hhd\n" : "%s %hhu\n", "byte", n + 200)
EOF
cat >host.c <<'EOF'
#include "show.h"
int main(int argc, char **argv) { SHOW(7 * argc); }
EOF
cat >openmp.c <<'EOF'
#include "show.h"
int main(int argc, char **argv) {
#pragma omp target
  SHOW(7 * argc);
}
EOF
cat >cuda.cu <<'EOF'
#include "show.h"
__global__ void show(int argc) { SHOW(7 * argc); }
int main(int argc, char **argv) {
  show<<<1, 1>>>(argc);
  return cudaDeviceSynchronize();
}
EOF

succeeds opencuda -w host.c
expected=$(./a.out)
for source in openmp.c cuda.cu; do
  for level in -O0 -O3; do
    succeeds opencuda -w --offload-arch=sm_90 $level $source
    succeeds ./a.out
    [[ $OUTPUT == "$expected" ]] || fail "$source $level printed $OUTPUT, not $expected"
  done
done

cat >composed.c <<'EOF'
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
#pragma omp target
  {
    char format[16] = "%zu ";
    int length = printf(strcat(format, argc == 1 ? "%hhd" : "%d"), (size_t)1 << 40, 200);
    printf(" has %d, %.20Lf", length, argc / 3.0L);
  }
}
EOF
succeeds opencuda --offload-arch=sm_90 composed.c
succeeds ./a.out
prints "1099511627776 -56 has 17, 0.33333333333333333334"
