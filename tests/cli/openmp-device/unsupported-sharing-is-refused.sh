#!/usr/bin/env bash
# Data sharing that would give a wrong value is an error with its line.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >refused.cpp <<'EOF'
void find(_Complex double found) {
#pragma omp target parallel for lastprivate(conditional : found)
  for (int i = 0; i < 9; ++i)
    found = i;
}
struct Total {
  void add() {
#pragma omp target teams
#pragma omp loop reduction(+ : sum)
    for (int i = 0; i < 9; ++i)
      sum += i;
  }
  int sum;
};
void choose(int n) {
#pragma omp metadirective when(user = {condition(n > 9)}: parallel)
  { static int calls; }
}
EOF
fails opencuda --offload-arch=sm_90 -c refused.cpp
prints "refused.cpp:2:59: error: a complex variable"
prints "refused.cpp:9:32: error: a reduction over all teams"
prints "refused.cpp:16:52: error: a metadirective whose condition depends on a variable"
