// Tasks, task loops and task reductions inside target regions.
// flags: -O0
// flags: -O3
#include "on_device.h"

static int fibonacci(int n) {
  if (n < 2)
    return n;
  int a, b;
#pragma omp task shared(a)
  a = fibonacci(n - 1);
#pragma omp task shared(b) if (n > 3)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void tasksRecurse() {
  int result = 0;
#pragma omp target map(result)
  result = fibonacci(4);
  CHECK_EQ(result, 3);
}

static void dependencesAndStates() {
  int value = 1, states[4] = {}, parts = 0;
#pragma omp target parallel num_threads(4) map(value, states, parts)
#pragma omp single
  {
#pragma omp task depend(out : value) final(1)
    {
      value += 2;
      states[0] = omp_in_explicit_task();
#pragma omp task
      states[1] = omp_in_final();
    }
#pragma omp task depend(inout : value) untied
    {
      ++parts;
#pragma omp taskyield
      ++parts;
      value *= 5;
    }
#pragma omp taskwait
    states[2] = !omp_in_explicit_task();
    states[3] = !omp_in_final();
  }
  CHECK_EQ(value, 15);
  CHECK_EQ(parts, 2);
  CHECK(states[0] && states[1] && states[2] && states[3]);
}

/// Counts its live copies, and the iterations that each has seen.
struct Tracker {
  explicit Tracker(int *live) : live(live) { ++*live; }
  Tracker(const Tracker &other) : Tracker(other.live) {}
  ~Tracker() { --*live; }
  int *live;
  int seen = 0;
};

static void taskloopsDivideAsTold() {
  int live = 0, tasks = 0, last = 0, sum = 0;
#pragma omp target map(live, tasks, last, sum)
  {
    Tracker tracker(&live);
#pragma omp taskloop num_tasks(7) firstprivate(tracker) lastprivate(last) shared(tasks)
    for (int i = 0; i < 100; i += 2) {
      tasks += tracker.seen++ == 0;
      last = i;
    }
#pragma omp taskloop grainsize(9) reduction(+ : sum)
    for (int i = 1; i <= 100; ++i)
      sum += i;
  }
  CHECK_EQ(live, 0);
  CHECK_EQ(tasks, 7);
  CHECK_EQ(last, 98);
  CHECK_EQ(sum, 5050);
}

static void tasksJoinTheirRegionsReduction() {
  int sum = 0;
#pragma omp target map(sum)
#pragma omp parallel num_threads(50) reduction(task, + : sum)
#pragma omp task in_reduction(+ : sum)
  sum += 2;
  CHECK_EQ(sum, 100);
}

static void taskStartsParallelRegion() {
  int result = 0;
#pragma omp target map(result)
  {
    int count = 7;
#pragma omp task firstprivate(count) shared(result)
    {
#pragma omp parallel num_threads(10)
#pragma omp atomic
      ++count;
      result = count;
    }
  }
  CHECK_EQ(result, 17);
}

int main() {
  requireDevice();
  tasksRecurse();
  dependencesAndStates();
  taskloopsDivideAsTold();
  tasksJoinTheirRegionsReduction();
  taskStartsParallelRegion();
}
