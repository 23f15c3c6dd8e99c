// A target region starts as a team of one thread, also on the host, whoever meets it.
// flags: -O0 -g
// flags: -O2

// clang-tidy is Clang without our mends, which refuses this program.
#ifndef __clang_analyzer__
#include "check.h"

#include <omp.h>

static void useTeam(int onDevice) {
  int iterations = 0, threads = 0, number = -1;
#pragma omp target if (onDevice) map(iterations, threads, number)
  {
#pragma omp for nowait
    for (int i = 0; i < 16; ++i)
      ++iterations;
    threads = omp_get_num_threads();
    number = omp_get_thread_num();
  }
  CHECK_EQ(iterations, 16);
  CHECK_EQ(threads, 1);
  CHECK_EQ(number, 0);

  int sum = 0;
#pragma omp target teams distribute parallel for if (target : onDevice) reduction(+ : sum)
  for (int i = 0; i < 16; ++i)
    sum += i;
#pragma omp target parallel for if (target : onDevice) reduction(+ : sum)
  for (int i = 0; i < 16; ++i)
    sum += i;
#pragma omp target if (onDevice) map(sum)
#pragma omp for simd reduction(+ : sum)
  for (int i = 0; i < 16; ++i)
    sum += i;
  CHECK_EQ(sum, 360);
}

static void keepSettings(void) {
  const int threads = omp_get_max_threads(), isDynamic = omp_get_dynamic();
  omp_set_schedule(omp_sched_guided, 3);
#pragma omp target if (0)
  {
    omp_set_num_threads(threads + 1);
    omp_set_dynamic(!isDynamic);
    omp_set_schedule(omp_sched_dynamic, 5);
  }
  omp_sched_t kind;
  int chunk;
  omp_get_schedule(&kind, &chunk);
  CHECK(omp_get_max_threads() == threads && omp_get_dynamic() == isDynamic);
  CHECK(kind == omp_sched_guided && chunk == 3);
}

static void addUp(int *total) {
#pragma omp loop bind(parallel) reduction(+ : total[ : 1])
  for (int i = 0; i < 16; ++i)
    total[0] += i;
}

/// The serial code of a team has one thread, whatever the team's limit.
static void loopsInTeams(void) {
  int totals[3] = {0};
#pragma omp target teams distribute num_teams(1) thread_limit(2) if (0)
  for (int i = 0; i < 3; ++i) {
    addUp(&totals[i]);
#pragma omp parallel
    addUp(&totals[i]);
    addUp(&totals[i]);
  }
  CHECK(totals[0] == 360 && totals[2] == 360);
}

static int placeOfTeam(void) { return 10 * omp_get_num_teams() + omp_get_team_num(); }

static void teamsInInactiveRegions(int onDevice, int threads) {
  int seen[3][4] = {0};
#pragma omp target teams num_teams(3) thread_limit(threads) if (onDevice) map(seen)
  {
    int *mine = seen[omp_get_team_num()];
#pragma omp parallel if (0)
    {
      mine[0] = placeOfTeam();
#pragma omp parallel if (0)
      mine[1] = placeOfTeam();
#pragma omp parallel
      if (omp_get_thread_num() == omp_get_num_threads() - 1)
        mine[2] = placeOfTeam();
    }
#pragma omp parallel
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
#pragma omp parallel if (0)
      mine[3] = placeOfTeam();
    }
  }
  for (int team = 0; team < 3; ++team)
    for (int place = 0; place < 4; ++place)
      CHECK_EQ(seen[team][place], 30 + team);
  CHECK_EQ(placeOfTeam(), 10);
}

int main(void) {
  teamsInInactiveRegions(1, 2);
  teamsInInactiveRegions(0, 1);
  teamsInInactiveRegions(0, 4);
  keepSettings();
  loopsInTeams();
  useTeam(1);
  useTeam(0);
#pragma omp parallel num_threads(3)
  {
    const int before = omp_get_thread_num();
    useTeam(0);
    loopsInTeams();
    CHECK_EQ(omp_get_thread_num(), before);
  }

  int iterations = 0;
#pragma omp target nowait device(omp_get_initial_device()) map(iterations)
#pragma omp for
  for (int i = 0; i < 16; ++i)
    ++iterations;
#pragma omp taskwait
  CHECK_EQ(iterations, 16);
}
#endif
