// Deferred constructs go on working when threads that have used OpenMP end.
#include "check.h"

#include <omp.h>

#include <thread>

static void deferOne() {
  int value = 0;
#pragma omp target nowait map(value)
  value = 1;
#pragma omp taskwait
  CHECK_EQ(value, 1);
}

static void runInParallel() {
  int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
  ++threads;
  CHECK_EQ(threads, 3);
}

int main() {
  std::thread(runInParallel).join();
  for (int round = 0; round < 3; ++round) {
    int value = 0;
#pragma omp target nowait map(value) depend(out : value)
    value = 1;
#pragma omp target nowait map(value) depend(inout : value)
    ++value;
    std::thread(runInParallel).join();
    std::thread(deferOne).join();
#pragma omp taskwait
    CHECK_EQ(value, 2);
  }

  // A thread's tasks are complete when it has ended.
  static int unawaited;
  std::thread([] {
#pragma omp target nowait map(unawaited)
    unawaited = 1;
  }).join();
  CHECK_EQ(unawaited, 1);
}
