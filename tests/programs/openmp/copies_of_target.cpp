// The teams and threads of a target region share its one copy of a firstprivate variable.
// flags: -O2
// flags: -O0 -g
#include "on_device.h"

constexpr int n = 300;
static int taken[n];
static long global = 0;

static void checkEachTakenOnce() {
  for (int &count : taken) {
    CHECK_EQ(count, 1);
    count = 0;
  }
}

template <typename T> int take(T &next) {
  T ticket;
#pragma omp atomic capture
  ticket = next++;
  return int(ticket);
}

template <typename T> void tickets(T &next, bool onDevice) {
#pragma omp target teams distribute parallel for num_teams(2) map(taken) if (target : onDevice)
  for (int i = 0; i < n; ++i)
    taken[take(next)] = 1;
  checkEachTakenOnce();
#pragma omp target map(taken) nowait depend(out : taken) if (onDevice)
#pragma omp teams distribute num_teams(2)
  for (int i = 0; i < n; ++i)
    taken[take(next)] = 1;
#pragma omp taskwait
  checkEachTakenOnce();
  CHECK_EQ(next, 0);
}

static void otherClauses() {
  int next = 0, counters[2] = {};
  // The mapped copy is not the region's.
#pragma omp target data map(next)
#pragma omp target teams loop shared(next) num_teams(2) map(taken)
  for (int i = 0; i < n; ++i)
    taken[__atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)] = 1;
  checkEachTakenOnce();
#pragma omp target firstprivate(counters) map(taken)
#pragma omp teams distribute parallel for num_teams(2)
  for (int i = 0; i < n; ++i) {
    taken[take(counters[1])] = 1;
    take(global);
  }
  checkEachTakenOnce();
  CHECK(next == 0 && counters[1] == 0 && global == 0);
}

static void withinTeam() {
  int message = 0, sum = 0, wrong = 0, own = 0, *cursor = taken;
#pragma omp target parallel num_threads(4) map(wrong, taken) firstprivate(own)
  {
    ++own;
#pragma omp single
    message = 7;
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < n; ++i) {
      ++sum;
#pragma omp critical
      *cursor++ = 1;
    }
#pragma omp atomic
    wrong += message != 7 || sum != n || own != 1;
  }
  checkEachTakenOnce();
  CHECK(wrong == 0 && message == 0);
}

/// Strictly a race, but a common one, and harmless while each thread has its own.
static void forgottenTemporaries() {
  int j, part, total = 0;
#pragma omp target teams distribute parallel for map(total)
  for (int i = 0; i < n; ++i) {
    part = 0;
    for (j = 0; j < 3; ++j)
      part += j;
#pragma omp atomic
    total += part;
  }
  CHECK_EQ(total, 3 * n);
}

static int *take(int *&cursor) {
  return __atomic_fetch_add(&cursor, sizeof(int), __ATOMIC_RELAXED);
}

/// However the region gets a pointer, its teams share it.
static void cursors(bool isOnDevice) {
  int slots[17] = {}, *cursor = slots;
#pragma omp target teams distribute num_teams(2) map(slots) if (isOnDevice)
  for (int i = 0; i < 4; ++i)
    ++*take(cursor);
  cursor += 2;
#pragma omp target teams distribute parallel for num_teams(2)                                      \
    map(cursor[2 : 4]) if (target : isOnDevice)
  for (int i = 0; i < 4; ++i)
#pragma omp critical
    ++cursor++[2];
  cursor += 6;
#pragma omp target map(cursor[ : 4]) if (isOnDevice) depend(inout : slots)
#pragma omp teams distribute num_teams(2)
  for (int i = 0; i < 4; ++i)
    ++*take(cursor);
  cursor += 4;
#pragma omp target data map(slots) use_device_ptr(cursor) if (isOnDevice)
#pragma omp target teams distribute num_teams(2) is_device_ptr(cursor) if (isOnDevice)
  for (int i = 0; i < 4; ++i)
    ++*take(cursor);
  CHECK(cursor == slots + 12);
  for (int i = 0; i < 17; ++i)
    CHECK_EQ(slots[i], i < 16);
}

int main() {
  requireDevice();
  short narrow = 0;
  double real = 0;
  tickets(narrow, true);
  tickets(real, true);
  tickets(real, false);
  otherClauses();
  withinTeam();
  cursors(true);
  cursors(false);
  forgottenTemporaries();
}
