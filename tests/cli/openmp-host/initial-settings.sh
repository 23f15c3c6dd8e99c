#!/usr/bin/env bash
# A device starts with the environment's values, whatever the host has set for itself since.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >settings.c <<'EOF'
#include <omp.h>
#include <stdio.h>
int main(void) {
  omp_set_schedule(omp_sched_auto, 0);
#pragma omp target
  {
    omp_sched_t kind;
    int chunk;
    omp_get_schedule(&kind, &chunk);
    printf("schedule %x,%d teams %d priority %d\n", kind, chunk, omp_get_max_teams(),
           omp_get_max_task_priority());
  }
}
EOF
opencuda --offload-arch=sm_90 settings.c
succeeds env OMP_SCHEDULE="Monotonic: GUIDED, 7" OMP_NUM_TEAMS=5 OMP_MAX_TASK_PRIORITY=3 ./a.out
prints "schedule 80000003,7 teams 5 priority 3"
succeeds env OMP_SCHEDULE=dynamic,2 ./a.out
prints "schedule 2,2"
