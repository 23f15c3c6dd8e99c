#!/usr/bin/env bash
# -Rpass=offload says once for each region, whatever the architectures, which mode it has and why.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >modes.c <<'EOF'
int main(void) {
  int values[64], sum = 0, last;
#pragma omp target teams distribute parallel for simd reduction(+ : sum)
  for (int i = 0; i < 64; ++i)
    sum += values[i] = i;
#pragma omp target teams distribute
  for (int row = 0; row < 8; ++row)
#pragma omp parallel for
    for (int i = 0; i < 8; ++i)
      values[8 * row + i] = row;
#pragma omp target teams distribute parallel for lastprivate(last) map(last)
  for (int i = 0; i < 64; ++i)
    last = values[i];
#pragma omp target
  values[0] = 1;
  int *published;
#pragma omp target parallel map(published)
  {
    int mine;
    published = &mine;
  }
}
EOF

succeeds opencuda --offload-arch=sm_80,sm_90 modes.c
[[ -z $OUTPUT ]] || fail "a plain build said: $OUTPUT"

succeeds opencuda --offload-arch=sm_80,sm_90 -Rpass=offload modes.c
prints_once "modes.c:3:1: remark: target region is SPMD"
prints_once "modes.c:6:1: remark: target region is generic: one thread of each team must run"
prints_once "modes.c:11:1: remark: target region is generic: the parallel region may write"
prints_once "modes.c:14:1: remark: target region is generic: it has no 'parallel' construct"
prints_once "take local variables from the device heap"
prints "modes.c:17:1: remark: threads take"

succeeds opencuda --offload-arch=sm_80,sm_90 -Rpass=offload -c modes.c
prints_once "modes.c:3:1: remark: target region is SPMD"
succeeds opencuda modes.o
omits remark
