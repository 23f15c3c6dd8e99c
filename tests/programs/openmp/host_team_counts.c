// The host forms as many teams as num_teams says, though it has fewer cores.
// flags: -O2
#include "check.h"

#include <omp.h>

enum { capacity = 1024 };

static void checkEachRanOnce(const int *counts, int teams) {
  for (int team = 0; team < capacity; ++team)
    CHECK_EQ(counts[team], team < teams ? teams : 0);
}

int main(void) {
  const int cores = omp_get_num_procs();
  const int teams = cores + 3 < capacity ? cores + 3 : capacity;

  int onHost[capacity] = {0};
#pragma omp teams num_teams(teams)
  onHost[omp_get_team_num()] += omp_get_num_teams();
  checkEachRanOnce(onHost, teams);

  int inFallback[capacity] = {0};
#pragma omp target teams num_teams(teams) thread_limit(1) if (target : 0)
#pragma omp parallel
  inFallback[omp_get_team_num()] += omp_get_num_teams();
  checkEachRanOnce(inFallback, teams);

  int sum = 0;
#pragma omp target teams distribute parallel for num_teams(teams) reduction(+ : sum) if (target : 0)
  for (int i = 0; i < 100; ++i)
    sum += i;
  CHECK_EQ(sum, 4950);
}
