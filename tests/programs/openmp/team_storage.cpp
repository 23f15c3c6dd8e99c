// What a team has one of is built once, keeps its alignment, and is reached by all its threads.
// flags: -O0 -fopenmp-version=60 -Wno-openmp-mapping -Wno-vla-cxx-extension
// flags: -O2 -fopenmp-version=60 -Wno-openmp-mapping -Wno-vla-cxx-extension
#include "on_device.h"

#include <stdint.h>

struct Counted {
  int *counts;
  explicit Counted(int *counts) : counts(counts) {}
  Counted(const Counted &other) : counts(other.counts) { note(0); }
  ~Counted() { note(1); }
  void note(int event) const {
#pragma omp atomic
    ++counts[event];
  }
};

void effectsHappenOnce() {
  int counts[2] = {}, values[64];
#pragma omp target map(counts, values)
  {
    const Counted unnamed(counts);
#pragma omp parallel for
    for (int i = 0; i < 64; ++i)
      values[i] = i;
  }
  CHECK(counts[1] == 1 && values[63] == 63);

#pragma omp target teams num_teams(3) map(counts, values)
  {
    const Counted first(counts), second = Counted(static_cast<const Counted &>(Counted(counts)));
#pragma omp distribute parallel for
    for (int i = 0; i < 64; ++i)
      values[i] = -i;
  }
  CHECK(counts[0] == 3 && counts[1] == 10 && values[63] == -63);
}

struct Board {
  int *cells = new int[8]();
  ~Board() { delete[] cells; }
};

void objectIsShared() {
  Board board;
  int marks = 0;
#pragma omp target teams num_teams(1) private(board) map(marks)
#pragma omp parallel num_threads(8)
  {
    board.cells[omp_get_thread_num()] = 1;
#pragma omp barrier
#pragma omp masked
    for (int i = 0; i < 8; ++i)
      marks += board.cells[i];
  }
  CHECK_EQ(marks, 8);
}

int offsetIn(uintptr_t alignment, const void *address) {
  const volatile uintptr_t bits = (uintptr_t)address;
  return bits % alignment;
}

struct alignas(256) Page {
  int value;
};

void alignmentsHold(int length) {
  int offsets = 0;
#pragma omp target map(offsets)
  {
    alignas(128) char left[3], right[3], large[50000], variable[length];
#pragma omp parallel for
    for (int i = 0; i < 3; ++i)
      left[i] = right[i] = large[i] = variable[i] = 0;
    offsets =
        offsetIn(128, left) | offsetIn(128, right) | offsetIn(128, large) | offsetIn(128, variable);
    int allocated[length];
#pragma omp allocate(allocated) allocator(omp_pteam_mem_alloc) align(512)
    allocated[length - 1] = 0;
    offsets |= offsetIn(512, allocated);
    Page page = {1};
#pragma omp task firstprivate(page) shared(offsets)
    offsets |= offsetIn(256, &page);
#pragma omp taskwait
#pragma omp taskloop firstprivate(page) shared(offsets) num_tasks(1)
    for (int i = 0; i < 2; ++i)
      offsets |= offsetIn(256, &page);
  }
  CHECK_EQ(offsets, 0);

  alignas(128) char few[3] = {}, more[3] = {};
#pragma omp target teams num_teams(1) reduction(| : few, more)
  {
#pragma omp parallel for
    for (int i = 0; i < 3; ++i)
      few[i] = more[i] = 0;
    few[0] = offsetIn(128, few) | offsetIn(128, more);
  }
  CHECK_EQ(few[0], 0);
}

void addressesAsNumbers(int slot) {
  int results[2];
#pragma omp target map(results)
  {
    int first = 0, second = 0;
    union {
      int *pointer;
      uintptr_t bits;
    } handles[2];
    handles[slot].pointer = &first;
    uintptr_t copies[2];
    int *pointer = &second;
    __builtin_memcpy(&copies[slot], &pointer, sizeof pointer);
    uintptr_t punned = handles[slot].bits, copied = copies[slot];
#pragma omp parallel num_threads(64) firstprivate(punned, copied)
    if (omp_get_thread_num() == 40)
      *(int *)punned = *(int *)copied = 42;
    results[0] = first;
    results[1] = second;
  }
  CHECK(results[0] == 42 && results[1] == 42);
}

static int owner;
#pragma omp declare target(owner)
#ifdef __OPENCUDA__ // clang-tidy reads an older version of OpenMP.
#pragma omp groupprivate(owner)
#endif

#pragma omp begin declare target
int ten() { return 10; }
int scratch[4] = {ten(), 20, 30, 40};
#pragma omp allocate(scratch) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

template <typename T> T &inFunction() {
  static T value;
#ifdef __OPENCUDA__
#pragma omp groupprivate(value)
#endif
  return value;
}

void staticsOfTeams() {
  int wrong = 0;
#pragma omp target teams num_teams(20) thread_limit(4) reduction(+ : wrong)
  {
    const int team = omp_get_team_num();
    owner = inFunction<int>() = team;
#pragma omp parallel for
    for (int i = 0; i < 4; ++i)
      scratch[i] += owner + inFunction<int>();
    for (int i = 0; i < 4; ++i)
      wrong += scratch[i] != 10 * (i + 1) + 2 * team;
  }
  CHECK_EQ(wrong, 0);
}

void staticsOfHostTeams() {
  const int *places[2][2] = {};
  int teams = 0, wrong = 0;
#pragma omp teams num_teams(2) reduction(+ : teams, wrong)
  {
    const int team = omp_get_team_num();
    ++teams;
    owner = team + 5;
    places[team][0] = &owner;
    places[team][1] = &inFunction<int>();
#pragma omp parallel reduction(+ : wrong)
    wrong += owner != team + 5;
  }
  CHECK_EQ(wrong, 0);
  CHECK(teams == 1 || (places[0][0] != places[1][0] && places[0][1] != places[1][1]));
}

int main() {
  requireDevice();
  effectsHappenOnce();
  objectIsShared();
  alignmentsHold(3);
  addressesAsNumbers(1);
  staticsOfTeams();
  staticsOfHostTeams();
}
