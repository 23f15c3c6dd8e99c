// Static schedules run each iteration once, on the thread that OpenMP prescribes.
// flags: -O0
// flags: -O3
#include "on_device.h"

enum { capacity = 5000 };
static int counts[capacity];

static void checkEachRanOnce(int n) {
  for (int i = 0; i < capacity; ++i) {
    CHECK_EQ(counts[i], i < n);
    counts[i] = 0;
  }
}

static void combinedLoopOfAnyLength(int n) {
#pragma omp target teams distribute parallel for map(counts)
  for (int i = 0; i < n; ++i)
    ++counts[i];
  checkEachRanOnce(n);
}

static void gridSmallerThanLoop(int n, int threads) {
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(70)                     \
    num_threads(threads) map(counts)
  for (unsigned i = 0; i < (unsigned)n; ++i)
    ++counts[i];
  checkEachRanOnce(n);
}

static void chunksOfBothKinds(int n, int teamChunk, int threadChunk) {
#pragma omp target teams distribute parallel for num_teams(4) dist_schedule(static, teamChunk)     \
    schedule(static, threadChunk) map(counts)
  for (long i = n - 1; i >= 0; --i)
    ++counts[i];
  checkEachRanOnce(n);
}

static void blocksOfBothKinds(int n) {
#pragma omp target teams distribute parallel for num_teams(7) dist_schedule(static)                \
    schedule(static) map(counts)
  for (size_t i = 0; i < (size_t)n; ++i)
    ++counts[i];
  checkEachRanOnce(n);
}

static void collapsedLoops(int rows, int columns) {
#pragma omp target teams distribute parallel for collapse(2) map(counts)
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < 2 * columns; column += 2)
      ++counts[row * columns + column / 2];
  checkEachRanOnce(rows * columns);
}

static void chunksGoRoundRobin(void) {
  int owner[100];
#pragma omp target parallel for num_threads(5) schedule(static, 3) map(from : owner)
  for (int i = 0; i < 100; ++i)
    owner[i] = omp_get_thread_num();
  for (int i = 0; i < 100; ++i)
    CHECK_EQ(owner[i], i / 3 % 5);
}

static void lastIterationSetsLastprivate(int n) {
  int last = -1;
#pragma omp target teams distribute parallel for num_teams(3) lastprivate(last) map(last)
  for (int i = 0; i < n; ++i)
    last = 2 * i;
  CHECK_EQ(last, 2 * (n - 1));
}

/// Clang schedules this as if a `parallel for` followed.
static void teamsLoopApartFromTarget(void) {
#pragma omp target map(counts)
#pragma omp teams loop
  for (int row = 0; row < 10; ++row)
#pragma omp parallel for
    for (int column = 0; column < 7; ++column)
      ++counts[7 * row + column];
  checkEachRanOnce(70);
}

int main(void) {
  requireDevice();
  const int lengths[] = {1, 31, 129, capacity};
  combinedLoopOfAnyLength(0);
  for (int i = 0; i < 4; ++i) {
    combinedLoopOfAnyLength(lengths[i]);
    gridSmallerThanLoop(lengths[i], 33);
    gridSmallerThanLoop(lengths[i], 1);
    chunksOfBothKinds(lengths[i], 300, 7);
    chunksOfBothKinds(lengths[i], 1 << 30, 1 << 30);
    blocksOfBothKinds(lengths[i]);
    lastIterationSetsLastprivate(lengths[i]);
  }
  collapsedLoops(37, 53);
  chunksGoRoundRobin();
  teamsLoopApartFromTarget();
}
