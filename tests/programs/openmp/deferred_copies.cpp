// A deferred target region gets the values that its firstprivate items had when it was met.
// flags: -O2
// flags: -O0
#include "on_device.h"

#include <atomic>

constexpr int n = 4;
int results[n];

struct Row {
  int values[300];
};

template <typename F> void later(int step, F f) {
#pragma omp target teams distribute parallel for nowait firstprivate(f) depend(inout : results)    \
    map(results[step : 1])
  for (int i = 0; i < 1; ++i)
    results[step] = f();
}

static void byReference(int step, const Row &row) {
#pragma omp target nowait firstprivate(row) depend(inout : results) map(results[step : 1])
  results[step] = row.values[299];
}

struct Owner {
  int member[2];
  void launch(int step) {
#pragma omp target nowait firstprivate(member) depend(inout : results) map(results[step : 1])
    results[step] = member[1];
  }
};

/// No region can start until all have been met.
template <typename Launch> void check(Launch launch) {
  std::atomic<bool> areAllMet = false;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : results) shared(areAllMet) if (omp_get_num_threads() > 1)
    while (omp_get_num_threads() > 1 && !areAllMet) {
    }
    for (int step = 0; step < n; ++step) {
      results[step] = 0;
      launch(step);
    }
    areAllMet = true;
#pragma omp taskwait
  }
  for (int step = 0; step < n; ++step)
    CHECK_EQ(results[step], step + 1);
}

int main() {
  requireDevice();
  int array[2] = {};
  Row row = {};
  Owner owner = {};
  check([&](int step) {
    array[1] = step;
    row.values[0] = 1;
#pragma omp target nowait firstprivate(row, step, array) depend(inout : results)                   \
    map(results[step : 1])
    results[step] = array[1] + row.values[0];
    row.values[0] = 0;
  });
  check([&](int step) {
    row.values[299] = step + 1;
    byReference(step, row);
  });
  check([&](int step) {
    owner.member[1] = step + 1;
    owner.launch(step);
  });
  check([](int step) { later(step, [step] { return step + 1; }); });
#pragma omp target data map(to : array)
  check([&array](int step) { later(step, [step, &array] { return step + 1 + array[0]; }); });
}
