// Dynamic, guided, runtime and auto schedules, and loops that order their iterations.
// flags: -O0
// flags: -O3
#include "on_device.h"

enum { n = 700 };

static void schedulesFollowEachOtherWithoutWaiting(int threads) {
  int counts[5][n] = {0};
  int last = -1;
#pragma omp target parallel num_threads(threads) map(counts, last)
  {
#pragma omp for schedule(dynamic, 3) nowait
    for (int i = 0; i < n; ++i)
      ++counts[0][i];
#pragma omp for schedule(guided) nowait
    for (long i = 0; i < n; ++i)
      ++counts[1][i];
#pragma omp for schedule(runtime) nowait
    for (unsigned i = 0; i < n; ++i)
      ++counts[2][i];
#pragma omp for schedule(auto) nowait
    for (size_t i = 0; i < n; ++i)
      ++counts[3][i];
#pragma omp for schedule(nonmonotonic : dynamic) lastprivate(last)
    for (int i = 0; i < n; ++i)
      ++counts[4][i], last = i;
  }
  for (int i = 0; i < 5 * n; ++i)
    CHECK_EQ(counts[i / n][i % n], 1);
  CHECK_EQ(last, n - 1);
}

static void dynamicLoopsNestAndDistribute(void) {
  int counts[n] = {0};
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(20) schedule(dynamic, 2)
  for (int i = 0; i < n / 10; ++i)
#pragma omp parallel for schedule(guided, 4)
    for (int j = 0; j < 10; ++j)
      ++counts[10 * i + j];
  for (int i = 0; i < n; ++i)
    CHECK_EQ(counts[i], 1);
}

static void orderedRegionsRunInOrder(omp_sched_t kind, int chunk) {
  int order[n];
  int length = 0;
#pragma omp target map(from : order) map(length)
  {
    omp_set_schedule(kind, chunk);
#pragma omp parallel for ordered schedule(runtime) num_threads(40)
    for (int i = 0; i < 200; ++i) {
      if (i % 2 == 0) {
#pragma omp ordered
        order[length++] = i;
      }
    }
  }
  CHECK_EQ(length, 100);
  for (int i = 0; i < length; ++i)
    CHECK_EQ(order[i], 2 * i);
}

static void iterationsWaitForThoseTheyName(void) {
  long paths[12][12];
#pragma omp target parallel for ordered(2) num_threads(7) map(from : paths)
  for (int i = 0; i < 12; ++i)
    for (int j = 0; j < 12; ++j) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
      paths[i][j] = i && j ? paths[i - 1][j] + paths[i][j - 1] : 1;
#pragma omp ordered depend(source)
    }
  CHECK_EQ(paths[11][11], 705432); // 22 choose 11
}

int main(void) {
  requireDevice();
  schedulesFollowEachOtherWithoutWaiting(1);
  schedulesFollowEachOtherWithoutWaiting(45);
  dynamicLoopsNestAndDistribute();
  orderedRegionsRunInOrder(omp_sched_static, 0);
  orderedRegionsRunInOrder(omp_sched_static, 3);
  orderedRegionsRunInOrder(omp_sched_dynamic, 1);
  orderedRegionsRunInOrder(omp_sched_guided, 2);
  iterationsWaitForThoseTheyName();
}
