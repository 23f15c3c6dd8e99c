// Each run of a construct with lastprivate(conditional:) gets its own last assignment, or none.
// flags: -O2
// flags: -O0
#include "on_device.h"

#include <initializer_list>
#include <sched.h>

template <typename T> T lastUpTo(int limit, bool onDevice) {
  T found = 99;
  bool isOdd = true;
#pragma omp target parallel for lastprivate(conditional : found, isOdd) num_threads(3)             \
    schedule(dynamic) if (target : onDevice)
  for (int i = 0; i < 40; ++i)
    if (i <= limit) {
      found = T(i);
      isOdd = i % 2;
    }
  CHECK_EQ(isOdd, limit < 0 || limit % 2);
  return found;
}

static void inEachTeamAndThread() {
  int ofTeam[4], ofThread[8];
#pragma omp target teams distribute num_teams(2) thread_limit(8) map(from : ofTeam)
  for (int row = 0; row < 4; ++row) {
    int found = -1;
#pragma omp parallel
    for (int limit : {15, 9 - row}) {
#pragma omp for lastprivate(conditional : found)
      for (long i = 0; i < 20; ++i)
        if (i <= limit)
          found = int(i);
    }
    ofTeam[row] = found;
  }
#pragma omp target parallel for num_threads(4) map(from : ofThread)
  for (int row = 0; row < 8; ++row) {
    int found = -1;
#pragma omp simd lastprivate(conditional : found)
    for (int i = 0; i < 20; ++i)
      if (i < 7 - row)
        found = i;
    ofThread[row] = found;
  }
  for (int row = 0; row < 8; ++row)
    CHECK(ofTeam[row % 4] == 9 - row % 4 && ofThread[row] == 6 - row);
}

static int lastSection(bool second) {
  int found = 0, never = 7;
#pragma omp target map(found, never)
#pragma omp parallel sections lastprivate(conditional : found, never) num_threads(2)
  {
    found = 1;
#pragma omp section
    if (second)
      found = 2;
  }
  CHECK_EQ(never, 7);
  return found;
}

/// On the host. The first iteration waits for the last, whose thread is then free to steal.
static void whileOthersLag() {
  int last = -1, mayGoOn = 0;
#pragma omp parallel for lastprivate(last) schedule(dynamic) num_threads(2)
  for (int i = 0; i < 1000; ++i) {
    last = i;
    if (i == 999)
      __atomic_store_n(&mayGoOn, 1, __ATOMIC_RELAXED);
    while (i == 0 && omp_get_num_threads() > 1 && !__atomic_load_n(&mayGoOn, __ATOMIC_RELAXED))
      sched_yield();
  }
  CHECK_EQ(last, 999);
}

/// One thread has iterations 0, 2, 4 and 6, and the other the rest.
static void inInnerCode(bool onDevice) {
  int inLambda = 0, inTask = 0, inParallel = 0, inSection = 0;
#pragma omp target parallel num_threads(2)                                                         \
    map(inLambda, inTask, inParallel, inSection) if (target : onDevice)
  {
#pragma omp for schedule(static, 1) lastprivate(conditional : inLambda, inTask, inParallel)
    for (int i = 0; i < 8; ++i) {
      [&](auto limit) {
        if (i < limit)
          inLambda = i;
      }(5);
#pragma omp task shared(inTask)
      if (i == 1 || i == 2)
        inTask = i;
#pragma omp taskwait
#pragma omp parallel num_threads(1)
      if (i == 1 || i == 2)
        inParallel = i;
      if (i == 2)
        continue;
    }
#pragma omp sections lastprivate(conditional : inSection)
    {
      [&] { inSection = 1; }();
#pragma omp section
      ;
    }
  }
  CHECK(inLambda == 4 && inTask == 2 && inParallel == 2 && inSection == 1);
}

int main() {
  requireDevice();
  for (bool onDevice : {true, false})
    for (int limit : {30, 7, -1}) {
      CHECK_EQ(lastUpTo<char>(limit, onDevice), limit < 0 ? 99 : limit);
      CHECK_EQ(lastUpTo<double>(limit, onDevice), limit < 0 ? 99 : limit);
    }
  inEachTeamAndThread();
  whileOthersLag();
  inInnerCode(true);
  inInnerCode(false);
  CHECK(lastSection(true) == 2 && lastSection(false) == 1);
}
