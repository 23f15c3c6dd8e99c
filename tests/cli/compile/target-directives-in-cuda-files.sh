#!/usr/bin/env bash
# Without -fopenmp, a target directive in a .cu file is refused, however it is spelled.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >regions.cu <<'END'
#define PRAGMA(text) _Pragma(#text)
#define OFFLOAD target teams
void regions() {
#pragma omp target
  {}
#pragma /* over two lines */ omp \
  target
  {}
  PRAGMA(omp target) {}
#pragma omp OFFLOAD
  {}
#pragma omp parallel
  {}
#pragma omp
  int target;
#if 0
#pragma omp target
#endif
}
END
expect_status 1 opencuda -arch 80,90 -fsyntax-only regions.cu
prints "needs -fopenmp"
lines=$(grep -oP 'regions.cu:\K\d+(?=:\d+: error)' <<<"$OUTPUT" | xargs)
[[ $lines == "4 6 9 10" ]] || fail "errors on lines $lines:"$'\n'"$OUTPUT"
succeeds opencuda -arch 90 -fsyntax-only -fno-openmp regions.cu
