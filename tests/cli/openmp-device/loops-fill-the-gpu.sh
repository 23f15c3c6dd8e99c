#!/usr/bin/env bash
# In any spelling, a loop over teams is launched and compiled as `teams distribute parallel for` is.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >loops.c <<'EOF'
#include <math.h>
#define N 20000
#define LOOP for (int i = 0; i < N; ++i) x[i] = sqrt(half(i))
#pragma omp declare target
double half(int);
#pragma omp end declare target
static double x[N];

int main(void) {
#pragma omp target teams distribute parallel for
  LOOP;
#pragma omp target teams loop
  LOOP;
#pragma omp target
#pragma omp teams loop
  LOOP;
#pragma omp target teams
#pragma omp loop
  LOOP;
#pragma omp target
#pragma omp teams
#pragma omp loop bind(teams)
  LOOP;
#pragma omp target
#pragma omp metadirective when(device = {kind(gpu)}: teams distribute parallel for) default(simd)
  LOOP;
#pragma omp target
#pragma omp metadirective when(construct = {target}: teams loop) default(simd)
  LOOP;
  return x[N - 1] < 99;
}
EOF
cat >half.c <<'EOF'
double half(int i) { return i / 2.0; }
#pragma omp declare target(half)
EOF
succeeds opencuda --offload-arch=sm_90 -O2 -Rpass=offload loops.c half.c -lm -o loops
omits "is generic"
OPENCUDA_LOG=launch ./loops 2>launches || fail "wrong result"
grep -oE 'grid [0-9x]+.* block [0-9x]+' launches | uniq -c >shapes
succeeds cat shapes
prints "7 grid"

# The opcodes of a kernel with these directives.
opcodes() {
  {
    printf '#include <math.h>\nvoid roots(int n, double *x) {\n'
    printf '#pragma omp %s\n' "$@"
    echo 'for (int i = 0; i < n; ++i) x[i] = sqrt(x[i]); }'
  } >roots.c
  opencuda --offload-arch=sm_90 --emit-ptx roots.c && grep -oE '^\s+[a-z][a-z0-9.]+' roots.ptx | sort
}
opcodes "target teams distribute parallel for" >expected
succeeds diff expected <(opcodes "target teams loop")
succeeds diff expected <(opcodes target "teams loop")
succeeds diff expected <(opcodes "target teams" loop)
