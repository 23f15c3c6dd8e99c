// A task group's tasks work on copies, which are combined with the original at the group's end.
// flags: -O0 -Wno-vla-cxx-extension
// flags: -O2 -Wno-vla-cxx-extension
#include "on_device.h"

#include <atomic>

struct alignas(64) Tally {
  int *live;
  int value;
  Tally(int *counter, int first) : live(counter), value(first) { ++*live; }
  Tally(const Tally &other) : Tally(other.live, other.value) {}
  Tally &operator=(const Tally &) = delete;
  ~Tally() { --*live; }
};
#pragma omp declare reduction(+ : Tally : omp_out.value += omp_in.value)                           \
    initializer(omp_priv = Tally(omp_orig.live, 0))

static void assignSeven(int &sum) {
#pragma omp task in_reduction(+ : sum)
  sum = 7;
}

static void assignmentKeepsTheFirstValue() {
  int sum = 100, product = 3, orphaned = 100, looped = 100;
#pragma omp target map(sum, product, orphaned, looped)
  {
#pragma omp taskgroup task_reduction(+ : sum, orphaned) task_reduction(* : product)
    {
#pragma omp task in_reduction(+ : sum) in_reduction(* : product)
      sum = product = 5;
      assignSeven(orphaned);
    }
#pragma omp taskloop reduction(+ : looped)
    for (int i = 0; i < 1; ++i)
      looped = 9;
  }
  CHECK_EQ(sum, 105);
  CHECK_EQ(product, 15);
  CHECK_EQ(orphaned, 107);
  CHECK_EQ(looped, 109);
}

static void groupsNest() {
  int sum = 100;
#pragma omp target map(sum)
#pragma omp taskgroup task_reduction(+ : sum)
#pragma omp task in_reduction(+ : sum)
  {
    sum = 10;
#pragma omp taskgroup task_reduction(+ : sum)
#pragma omp task in_reduction(+ : sum)
    {
      sum = 1;
#pragma omp parallel num_threads(4)
#pragma omp atomic
      ++sum;
    }
#pragma omp task untied in_reduction(+ : sum)
#pragma omp taskloop reduction(+ : sum)
    for (int i = 0; i < 3; ++i)
      sum += 1000;
  }
  CHECK_EQ(sum, 3115);
}

static void groupInAnUntiedTask() {
  int sum = 100;
#pragma omp target map(sum)
#pragma omp task untied shared(sum)
#pragma omp taskgroup task_reduction(+ : sum)
#pragma omp task in_reduction(+ : sum)
  sum = 1;
  CHECK_EQ(sum, 101);
}

static void arraysInEachThread(int length) {
  int wrong = 0;
#pragma omp target teams distribute parallel for reduction(+ : wrong)
  for (int i = 0; i < 8; ++i) {
    int fixed[100] = {}, section[400] = {}, rows[length][3];
    for (int row = 0; row < length; ++row)
      rows[row][0] = rows[row][1] = rows[row][2] = i;
    fixed[91] = section[length] = i;
#pragma omp taskloop reduction(+ : fixed[2 : 90], section[1 : length], rows)
    for (int once = 0; once < 1; ++once)
      fixed[91] = section[length] = rows[length - 1][2] = 5;
    wrong += fixed[91] != i + 5 || section[length] != i + 5 || rows[length - 1][2] != i + 5;
  }
  CHECK_EQ(wrong, 0);
}

static void copiesAreConstructedAndDestroyed() {
  int live = 0, value = 0;
#pragma omp target map(live, value)
  {
    Tally tally(&live, 100);
#pragma omp taskgroup task_reduction(+ : tally)
#pragma omp task in_reduction(+ : tally)
    tally.value = reinterpret_cast<size_t>(&tally) % alignof(Tally) == 0;
    value = tally.value;
  }
  CHECK_EQ(value, 101);
  CHECK_EQ(live, 0);
}

/// The thread that ends the group runs none of its tasks.
static void sectionsOnTheHost(int length) {
  static long fixed[1000], section[1000];
  std::atomic<bool> hasRun = false;
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : fixed[2 : 900], section[1 : length])
  {
#pragma omp task in_reduction(+ : fixed[2 : 900], section[1 : length])
    {
      fixed[901] += 3;
      section[length] += 4;
      hasRun = true;
    }
    while (omp_get_num_threads() > 1 && !hasRun) {
    }
  }
  CHECK_EQ(fixed[901], 3);
  CHECK_EQ(section[length], 4);
}

int main() {
  requireDevice();
  assignmentKeepsTheFirstValue();
  groupsNest();
  groupInAnUntiedTask();
  arraysInEachThread(5);
  arraysInEachThread(300);
  copiesAreConstructedAndDestroyed();
  sectionsOnTheHost(500);
}
