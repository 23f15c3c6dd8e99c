// Reductions over arrays and sections whose length is known only at run time.
// flags: -O0
// flags: -O2
#include "on_device.h"

enum { most = 600 };

static void histogram(int first, int bins) {
  static int storage[most];
  int *counts = storage, total = 0;
  for (int i = 0; i < most; ++i)
    counts[i] = i;
#pragma omp target teams distribute parallel for num_teams(3) thread_limit(40)                     \
    reduction(+ : counts[first : bins], total)
  for (int i = 0; i < 5 * bins + 1; ++i) {
    if (i < 5 * bins)
      ++counts[first + i % bins];
    ++total;
  }
  CHECK_EQ(total, 5 * bins + 1);
  for (int i = 0; i < most; ++i)
    CHECK_EQ(counts[i], i + (i >= first && i < first + bins ? 5 : 0));
}

static void rows(void) {
  long table[4][3] = {{0}};
#pragma omp target teams distribute num_teams(2) thread_limit(8)                                   \
    reduction(max : table[1 : 2][0 : 3])
  for (int row = 1; row < 3; ++row)
#ifdef __OPENCUDA__ // Clang by itself, and so clang-tidy, refuses this.
#pragma omp parallel for reduction(max : table[1 : 2])
#endif
    for (int i = 0; i < 30; ++i)
      table[row][i % 3] = row * i > table[row][i % 3] ? row * i : table[row][i % 3];
  for (int i = 0; i < 12; ++i)
    CHECK_EQ(table[i / 3][i % 3], i < 9 ? i / 3 * (27 + i % 3) : 0);
}

static void orphaned(int length, double *sums) {
#pragma omp for reduction(+ : sums[ : length])
  for (int i = 0; i < 4 * length; ++i)
    sums[i / 4] += 0.5;
}

static void wholeArray(int length) {
  double sums[length];
  for (int i = 0; i < length; ++i)
    sums[i] = 1;
#pragma omp target parallel num_threads(5) map(sums)
  {
    orphaned(length, sums);
#pragma omp for simd reduction(* : sums)
    for (int i = 0; i < length; ++i)
      sums[i] *= 2;
  }
  for (int i = 0; i < length; ++i)
    CHECK(sums[i] == 6);
}

/// Each array is larger than a thread's stack, and together they are larger than the heap.
static void declaredInRegion(int length) {
  int wrong = 0;
#pragma omp target parallel for num_threads(32) reduction(+ : wrong)
  for (int i = 0; i < 320; ++i) {
    volatile int scratch[length];
    scratch[0] = scratch[length - 1] = i;
    wrong += scratch[0] != i;
  }
  CHECK_EQ(wrong, 0);
}

static void variableCountOfRows(int rows) {
  int table[rows][2][3];
  __builtin_memset(table, 0, sizeof table);
#pragma omp target teams distribute parallel for reduction(+ : table)
  for (int i = 0; i < 10; ++i)
    ++table[rows - 1][1][2];
#pragma omp parallel for reduction(+ : table)
  for (int i = 0; i < 20; ++i)
    ++table[rows - 1][1][2];
  CHECK_EQ(table[rows - 1][1][2], 30);
}

/// The sections end where the arrays do, whatever has become of the variables that sized them.
static void openEnded(int length) {
  int line[length], table[3][length];
  __builtin_memset(line, 0, sizeof line);
  __builtin_memset(table, 0, sizeof table);
  const int last = length - 1;
  length = 1;
#pragma omp target teams distribute parallel for reduction(+ : line[2 : ], table[1 : 2][ : ])
  for (int i = 0; i < 10; ++i)
    ++line[last], ++table[2][last];
#pragma omp parallel for reduction(+ : line[ : ], table[2][ : ])
  for (int i = 0; i < 20; ++i)
    ++line[last], ++table[2][last];
  CHECK_EQ(line[last], 30);
  CHECK_EQ(table[2][last], 30);
}

static void inTasks(int length) {
  int counts[8] = {0};
#pragma omp target parallel num_threads(4) reduction(task, + : counts[1 : length])
  {
#pragma omp task in_reduction(+ : counts[1 : length])
    ++counts[length];
  }
  CHECK_EQ(counts[length], 4);
}

/// The heap has no room for a copy in each thread of a block.
static void large(int length) {
  static long counts[10000];
#pragma omp target teams distribute parallel for num_teams(1) reduction(+ : counts[ : length])
  for (int i = 0; i < 100; ++i)
    ++counts[length - 1];
#pragma omp target parallel for reduction(+ : counts)
  for (int i = 0; i < 100; ++i)
    ++counts[length - 1];
  CHECK_EQ(counts[length - 1], 200);
}

int main(void) {
  requireDevice();
  histogram(0, 1);
  histogram(3, 0);
  histogram(2, 45);
  histogram(7, 590);
  rows();
  variableCountOfRows(5);
  openEnded(5);
  inTasks(5);
  large(10000);
  wholeArray(7);
  declaredInRegion(10000);
}
