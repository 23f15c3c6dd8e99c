// Code between parallel regions runs once per team, and the regions see its variables.
// flags: -O0 -g
// flags: -O2
#include "on_device.h"

#pragma omp declare target
static void addToAll(int *values, int count, int amount) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i)
    values[i] += amount;
}

/// Each call has an array of its own, which the threads fill.
static int sumByRecursion(int depth) {
  int values[100] = {0};
  addToAll(values, 100, depth);
  return (depth ? sumByRecursion(depth - 1) : 0) + values[99];
}
#pragma omp end declare target

static void serialCodeRunsOnce(void) {
  int steps[4] = {0};
#pragma omp target teams num_teams(4) map(steps)
  {
    int local[50] = {0};
    for (int round = 1; round <= 3; ++round) {
      addToAll(local, 50, round);
      ++steps[omp_get_team_num()];
    }
    steps[omp_get_team_num()] += local[49];
  }
  for (int team = 0; team < 4; ++team)
    CHECK_EQ(steps[team], 3 + 6);
}

static void regionsGetTheThreadsTheyAskFor(void) {
  const int wanted[] = {1, 2, 31, 33, 64, 100};
  int got[6] = {0};
#pragma omp target map(got)
  for (int i = 0; i < 6; ++i) {
    int arrived = 0;
#pragma omp parallel num_threads(wanted[i])
    {
#pragma omp atomic
      ++arrived;
#pragma omp barrier
      if (omp_get_thread_num() == omp_get_num_threads() - 1)
        got[i] = arrived;
    }
  }
  for (int i = 0; i < 6; ++i)
    CHECK_EQ(got[i], wanted[i]);
}

static void nestedRegionsHaveOneThread(void) {
  int rows[10][3] = {0};
#pragma omp target parallel for map(rows)
  for (int i = 0; i < 10; ++i)
    addToAll(rows[i], 3, i);
  for (int i = 0; i < 30; ++i)
    CHECK_EQ(rows[i / 3][i % 3], i / 3);
}

static void variablesOutgrowSharedMemory(void) {
  int result = 0;
#pragma omp target map(result)
  {
    int large[20000];
#pragma omp parallel for
    for (int i = 0; i < 20000; ++i)
      large[i] = i;
    result = large[19999] + sumByRecursion(6);
  }
  CHECK_EQ(result, 19999 + 21);
}

/// A thread's stack holds 512 KiB at most.
static void serialVariablesOutgrowTheStack(int index) {
  long result = 0;
#pragma omp target map(result)
  {
    long large[100000];
    for (int i = 0; i < 100000; ++i)
      large[i] = 2L * i;
    result = large[index];
  }
  CHECK_EQ(result, 2 * index);
}

static void threadsSeeEachOthersVariables(void) {
  int *addresses[8];
  int seen[8];
#pragma omp target parallel num_threads(8) map(alloc : addresses) map(from : seen)
  {
    int thread = omp_get_thread_num();
    int mine = 10 * thread;
    addresses[thread] = &mine;
#pragma omp barrier
    seen[thread] = *addresses[(thread + 1) % 8];
#pragma omp barrier
  }
  for (int i = 0; i < 8; ++i)
    CHECK_EQ(seen[i], (i + 1) % 8 * 10);
}

static void privateArrayHasVariableLength(int length) {
  int values[length];
  int sums[2] = {0};
#pragma omp target teams num_teams(2) private(values) map(sums)
  {
#pragma omp parallel for
    for (int i = 0; i < length; ++i)
      values[i] = i;
    for (int i = 0; i < length; ++i)
      sums[omp_get_team_num()] += values[i];
  }
  CHECK_EQ(sums[0] + sums[1], length * (length - 1));
}

/// Clang alone would give every thread a copy of `count`.
static void teamHasOneCopyOfFirstprivate(void) {
  int count = 100;
  int seen[40];
#pragma omp target firstprivate(count) map(from : seen)
#pragma omp parallel num_threads(40)
  {
#pragma omp atomic
    ++count;
#pragma omp barrier
    seen[omp_get_thread_num()] = count;
  }
  for (int i = 0; i < 40; ++i)
    CHECK_EQ(seen[i], 140);
}

int main(void) {
  requireDevice();
  serialCodeRunsOnce();
  regionsGetTheThreadsTheyAskFor();
  nestedRegionsHaveOneThread();
  variablesOutgrowSharedMemory();
  serialVariablesOutgrowTheStack(77777);
  threadsSeeEachOthersVariables();
  privateArrayHasVariableLength(10);
  privateArrayHasVariableLength(1000);
  teamHasOneCopyOfFirstprivate();
}
