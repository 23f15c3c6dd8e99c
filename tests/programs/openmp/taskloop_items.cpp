// A taskloop's items can be data members, arrays of structures, sections, or in two clauses.
// flags: -O0
// flags: -O2
#include "on_device.h"

struct Pair {
  int first, second;
};

template <typename T> static T firstAndLast() {
  T value = 1;
#pragma omp taskloop firstprivate(value) lastprivate(value) num_tasks(3)
  for (int i = 0; i < 9; ++i)
    value += i;
  return value;
}

static int firstAndLastPair() {
  Pair pair = {1, 2};
#pragma omp taskloop simd firstprivate(pair) lastprivate(pair) grainsize(strict : 4)
  for (int i = 0; i < 9; ++i)
    pair.first = pair.second + i;
  return pair.first;
}

template <typename T> static int copiedArrays(T (&listed)[2]) {
  T unlisted[2][1] = {{{1, 2}}, {{3, 4}}};
  int sum = 0;
#pragma omp taskloop firstprivate(listed) shared(sum) num_tasks(3)
  for (int i = 0; i < 3; ++i) {
#pragma omp atomic
    sum += ++listed[1].second * ++unlisted[1][0].first;
  }
  return sum + unlisted[1][0].first;
}

template <typename T> static void reducedSection(T *cells, int first, int count) {
#pragma omp for
  for (int round = 0; round < 2; ++round)
#pragma omp taskloop reduction(+ : cells[first : count]) num_tasks(2)
    for (int i = 0; i < 4; ++i)
      cells[2] += i * count;
}

struct Members {
  char before = 0;
  int plain = 0, both = 1;

  void assign() {
#pragma omp taskloop lastprivate(plain) firstprivate(both) lastprivate(both) num_tasks(3)
    for (int i = 0; i < 9; ++i) {
      plain = i;
      both += i;
    }
  }

  void assignInRegion() {
#pragma omp target map(tofrom : plain)
#pragma omp masked taskloop simd lastprivate(plain)
    for (int i = 0; i < 5; ++i)
      plain = i;
  }

  Pair pair = {2, 3};

  void reduceInRegion() {
#pragma omp target map(tofrom : plain, pair)
#pragma omp taskloop reduction(+ : plain) firstprivate(pair)
    for (int i = 0; i < 5; ++i)
      plain += pair.second;
  }
};

/// Nothing here is aligned like a pointer.
static void sharedReferences() {
  struct alignas(8) {
    int before;
    float _Complex number;
    Pair pair;
  } holder = {0, 1, {2, 3}};
#pragma omp target map(holder)
  {
    float _Complex &number = holder.number;
    Pair &pair = holder.pair;
#pragma omp task shared(number, pair)
    {
      pair = Pair(pair);
#pragma omp atomic
      number += float(pair.second);
    }
  }
  CHECK_EQ(__real__ holder.number, 4);
}

static void check(bool onDevice) {
  int number = 0, pair = 0, copied = 0, cells[3] = {0, 0, 1};
  Pair pairs[2] = {{5, 6}, {7, 8}};
  Members members;
#pragma omp target map(number, pair, copied) if (onDevice)
  {
    number = firstAndLast<int>();
    pair = firstAndLastPair();
    copied = copiedArrays(pairs);
    reducedSection(cells, 1, 2);
    members.assign();
  }
  CHECK_EQ(number, 1 + 6 + 7 + 8);
  CHECK_EQ(pair, 10);
  CHECK_EQ(cells[2], 25);
  CHECK_EQ(copied, 3 * 9 * 4 + 3);
  CHECK_EQ(pairs[1].second, 8);
  CHECK_EQ(members.plain, 8);
  CHECK_EQ(members.both, 1 + 6 + 7 + 8);
}

int main() {
  requireDevice();
  check(true);
  check(false);
  sharedReferences();
  Members members;
  members.assignInRegion();
  CHECK_EQ(members.plain, 4);
  members.reduceInRegion();
  CHECK_EQ(members.plain, 19);
}
