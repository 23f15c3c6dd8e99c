#!/usr/bin/env bash
# A loop that ends just short of the top of its counter's type runs each iteration once.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >loops.c <<'EOF'
#include <limits.h>
// A counter that wraps comes back to the first iterations, or goes below them.
#define LOOP(T, end)                                                                      \
  for (T i = 0; i < end; ++i)                                                             \
    if (i < 400 && (i < 0 || __atomic_add_fetch(&starts, 1, __ATOMIC_RELAXED) > 400))     \
      __builtin_trap();                                                                   \
  if (starts != 400)                                                                      \
    return __LINE__;                                                                      \
  starts = 0

int main(int argc, char **argv) {
  unsigned large = UINT_MAX - argc, starts = 0;
  int largeSigned = INT_MAX - argc;
#pragma omp target teams distribute parallel for map(starts) num_teams(3) thread_limit(96)
  LOOP(unsigned, large);
#pragma omp target teams distribute parallel for map(starts) num_teams(3) thread_limit(96)
  LOOP(int, largeSigned);
#pragma omp target teams distribute parallel for map(starts) num_teams(3) thread_limit(96) \
    dist_schedule(static, 100000000)
  LOOP(unsigned, large);
#pragma omp target parallel for map(starts) num_threads(96) schedule(static, 1000000)
  LOOP(int, largeSigned);
}
EOF
succeeds opencuda --offload-arch=sm_90 -O2 loops.c
succeeds ./a.out
