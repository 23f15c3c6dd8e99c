// single, masked, sections, critical, locks and atomics, among threads that share warps.
// flags: -O0
// flags: -O3
#include "on_device.h"

enum { teams = 3, threads = 45 };

static void oneThreadIsChosen(void) {
  int singles = 0, masked = -1, sections[3] = {0}, received[threads];
#pragma omp target parallel num_threads(threads) map(singles, masked, sections, received)
  {
    int message;
#pragma omp single copyprivate(message)
    message = 40 + ++singles;
    received[omp_get_thread_num()] = message;
#pragma omp masked filter(37)
    masked = omp_get_thread_num();
#pragma omp sections
    {
      ++sections[0];
#pragma omp section
      ++sections[1];
#pragma omp section
      ++sections[2];
    }
  }
  CHECK_EQ(masked, 37);
  for (int i = 0; i < threads; ++i) {
    CHECK_EQ(sections[i % 3], 1);
    CHECK_EQ(received[i], 41);
  }
}

static void criticalAndLocksExclude(void) {
  int critical[teams] = {0}, locked[teams] = {0}, depths[teams] = {0};
#pragma omp target teams num_teams(teams) map(critical, locked, depths)
  {
    int team = omp_get_team_num();
    omp_lock_t lock;
    omp_nest_lock_t nestLock;
#pragma omp parallel num_threads(threads)
    {
#pragma omp single
      {
        omp_init_lock(&lock);
        omp_init_nest_lock(&nestLock);
      }
      omp_set_lock(&lock);
      locked[team] += 1 + omp_test_lock(&lock);
#pragma omp critical(named)
      ++critical[team];
      omp_unset_lock(&lock);

      omp_set_nest_lock(&nestLock);
      depths[team] += omp_test_nest_lock(&nestLock);
      omp_unset_nest_lock(&nestLock);
      omp_unset_nest_lock(&nestLock);
    }
  }
  for (int team = 0; team < teams; ++team) {
    CHECK_EQ(critical[team], threads);
    CHECK_EQ(locked[team], threads);
    CHECK_EQ(depths[team], 2 * threads);
  }
}

static void atomicsOfEveryWidth(void) {
  unsigned char byte = 0;
  short half = 0;
  float high = 0;
  double _Complex wide = 0;
  int next = 0, taken[200] = {0};
#pragma omp target teams distribute parallel for map(byte, half, high, wide, next, taken)
  for (int i = 0; i < 200; ++i) {
    int ticket;
    float value = i;
#pragma omp atomic
    ++byte;
#pragma omp atomic seq_cst
    half -= 2;
#pragma omp atomic compare
    high = high < value ? value : high;
#pragma omp atomic
    wide += __builtin_complex(1.0, 2.0);
#pragma omp atomic capture
    ticket = next++;
    ++taken[ticket];
  }
  CHECK_EQ(byte, 200);
  CHECK_EQ(half, -400);
  CHECK_EQ(high, 199);
  CHECK(wide == __builtin_complex(200.0, 400.0));
  for (int i = 0; i < 200; ++i)
    CHECK_EQ(taken[i], 1);
}

__attribute__((noinline)) static void increment(int *counter) {
#pragma omp atomic
  ++*counter;
}

/// The hardware has no atomic instruction for a thread's stack.
static void atomicsWorkOnPrivateVariables(void) {
  int total = 0;
#pragma omp target parallel num_threads(threads) map(total)
  {
    int mine = 0;
    increment(&mine);
    if (mine == 1)
      increment(&total);
  }
  CHECK_EQ(total, threads);
}

static void regionMayChangeItsOwnClause(void) {
  int wanted = 100, arrived = 0;
#pragma omp target map(wanted, arrived)
#pragma omp parallel num_threads(wanted)
  {
#pragma omp masked
    wanted = 1;
#pragma omp atomic
    ++arrived;
  }
  CHECK_EQ(arrived, 100);
}

int main(void) {
  requireDevice();
  oneThreadIsChosen();
  criticalAndLocksExclude();
  atomicsOfEveryWidth();
  regionMayChangeItsOwnClause();
  atomicsWorkOnPrivateVariables();
}
