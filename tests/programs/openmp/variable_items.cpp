// Arrays of variable length work in the clauses of tasks, of deferred regions and of `single`.
// flags: -O0 -Wno-vla-cxx-extension -Wno-openmp-mapping
// flags: -O2 -Wno-vla-cxx-extension -Wno-openmp-mapping
#include "on_device.h"

// clang-tidy is Clang without our mends, which refuses most of this.
#ifndef __clang_analyzer__
struct Counted {
  int value = 7, assignments = 0;

  Counted &operator=(const Counted &other) {
    value = other.value;
    ++assignments;
    return *this;
  }
};

/// Each task has one copy, which lasts through its iterations.
template <typename T> static int lastOfTasks(int rows, T (&cells)[2]) {
  T table[rows][2];
  int scratch[rows];
  scratch[rows - 1] = 1000;
  bool isFresh = true;
#pragma omp taskloop lastprivate(table) private(scratch) firstprivate(isFresh) num_tasks(3)
  for (int i = 0; i < 9; ++i) {
    scratch[rows - 1] = (isFresh ? 0 : scratch[rows - 1]) + i;
    isFresh = false;
    table[rows - 1][1].value += scratch[rows - 1];
  }
  cells[1] = table[rows - 1][1];
  return scratch[rows - 1] + table[0][0].assignments;
}

static int throughReference(int length) {
  Counted storage[length];
  Counted(&cells)[length] = storage;
  int seen = 0;
  cells[length - 1].value = 1;
#pragma omp task private(cells) shared(seen) untied
  seen = cells[length - 1].value++;
#pragma omp taskwait
#pragma omp taskloop lastprivate(cells)
  for (int i = 0; i < 4; ++i)
    cells[length - 1].value = i;
  seen += 10 * cells[length - 1].value;
#pragma omp parallel for lastprivate(cells) num_threads(2)
  for (int i = 0; i < 6; ++i)
    cells[length - 1].value = i;
  return seen + 100 * cells[length - 1].value;
}

template <typename T> static int broadcast(int length) {
  int agreeing = 0;
#pragma omp parallel num_threads(5) reduction(+ : agreeing)
  {
    T objects[length][2];
    long numbers[length], plain = 0;
#pragma omp single copyprivate(objects, plain, numbers)
    objects[length - 1][1].value = numbers[length - 1] = plain = 42;
    agreeing = objects[length - 1][1].value + numbers[length - 1] + plain == 3 * 42;
    objects[length - 1][1].value = numbers[length - 1] = 0;
    if (omp_get_thread_num() == 0)
      agreeing -= omp_get_num_threads();
  }
  return agreeing;
}

static void check(int length, bool onDevice) {
  int kept = 0, digits = 0, disagreeing = -1;
  Counted last[2];
#pragma omp target map(kept, digits, disagreeing) if (onDevice)
  {
    kept = lastOfTasks(length, last);
    digits = throughReference(length);
    disagreeing = -broadcast<Counted>(length);
  }
  CHECK_EQ(kept, 1001);
  CHECK_EQ(last[1].value, 7 + 6 + (6 + 7) + (6 + 7 + 8));
  CHECK_EQ(digits, 537);
  CHECK_EQ(disagreeing, 0);
}

static const __int128 wide = 53;

template <typename T> static void deferred(int length) {
  T cells[length], seen = 0;
  cells[length - 1] = 5;
#pragma omp target firstprivate(cells, wide) map(seen) nowait
  seen = ++cells[length - 1] + int(wide);
  cells[length - 1] = 0;
#pragma omp taskwait
  CHECK_EQ(seen, 59);
}

int main() {
  requireDevice();
  check(3, true);
  check(3, false);
  deferred<double>(300);
}
#endif
