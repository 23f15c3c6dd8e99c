#!/usr/bin/env bash
# The mock GPU has 4 multiprocessors, and so holds 64 teams of 128 threads at a time.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >loops.c <<'EOF'
#include <stdlib.h>
int main(int argc, char **argv) {
  const long n = atol(argv[argc - 1]);
  long sum = 0, last[1];
#pragma omp target teams distribute parallel for
  for (long i = 0; i < n; ++i)
    last[0] = i;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (long i = 0; i < n; ++i)
    sum += i;
#pragma omp target teams distribute parallel for num_teams(7)
  for (long i = 0; i < n; ++i)
    last[0] = i;
}
EOF
succeeds opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror loops.c
export OPENCUDA_DEVICES=real LD_LIBRARY_PATH=$OPENCUDA_BUILD/tests/mock OPENCUDA_LOG=launch

# gives SM ITERATIONS TEAMS: of the plain loop, the reduction and the loop with a clause.
gives() {
  MOCK_DEVICES=$1 succeeds ./a.out "$2"
  OUTPUT="[$(sed -n 's/.*: grid [^0-9]*\([0-9]*\).*/\1/p' <<<"$OUTPUT" | xargs)]"
  prints "[$3]"
}

gives 90 640 "20 20 7"
gives 90 409600 "512 64 7"
gives 90 12800000 "12500 64 7"
gives 80 12800000 "25000 64 7"
gives 90 1000000000000 "131072 64 7"
gives 90 4294000000 "2048 64 7"
OMP_NUM_TEAMS=9 gives 90 12800000 "9 9 7"
