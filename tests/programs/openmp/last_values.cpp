// The last value of a lastprivate or linear variable of a combined target construct reaches the
// host.
// flags: -O2
// flags: -O0
#include "on_device.h"

constexpr int n = 1000;
int global = -1;

template <typename T> void inEveryConstruct() {
  T x = 0;
#pragma omp target teams distribute parallel for lastprivate(x)
  for (int i = 0; i < n; ++i)
    x = T(i % 100);
  CHECK_EQ(x, 99);
#pragma omp target teams distribute lastprivate(x)
  for (int i = 0; i < n; ++i)
    x = T(i % 7);
  CHECK_EQ(x, (n - 1) % 7);
#pragma omp target parallel for simd lastprivate(x)
  for (int i = 0; i < n; ++i)
    x = T(i % 11);
  CHECK_EQ(x, (n - 1) % 11);
#pragma omp target simd lastprivate(x)
  for (int i = 0; i < n; ++i)
    x = T(i % 13);
  CHECK_EQ(x, (n - 1) % 13);
}

static void besideOtherClauses() {
  int before = 0, after = 0, both = 5, untouched = 3, array[2] = {};
#pragma omp target parallel for map(before) lastprivate(before, after, both, array, global)        \
    firstprivate(both) map(tofrom : after) defaultmap(firstprivate : scalar)
  for (int i = 0; i < n; ++i) {
    before = after = global = array[0] = array[1] = i;
    if (i == n - 1)
      both += untouched++;
  }
  CHECK(before == n - 1 && after == n - 1 && global == n - 1 && array[1] == n - 1);
  CHECK_EQ(both, 8);
  CHECK_EQ(untouched, 3);
}

static void countersAndLinearVariables(double &reference) {
  int i = 0, j = 0, next = 5, values[n];
#pragma omp target teams distribute parallel for collapse(2) lastprivate(i, j, reference)
  for (i = 0; i < 30; i += 4)
    for (j = 9; j > 0; j -= 2)
      reference = i + j;
  CHECK(i == 32 && j == -1 && reference == 29);
#pragma omp target parallel for linear(next : 2) map(from : values)
  for (int k = 0; k < n; ++k) {
    values[k] = next;
    next += 2;
  }
  CHECK(next == 5 + 2 * n && values[n - 1] == next - 2);
}

template <typename Pointer> void pointersReachMappedData() {
  int values[n] = {}, unmapped[n];
  Pointer next = values, moved = unmapped;
#pragma omp target parallel for linear(next, moved) map(values)
  for (int i = 0; i < n; ++i) {
    *next++ = i;
    ++moved;
  }
  CHECK(values[n - 1] == n - 1 && moved == unmapped + n);
  int *base = values;
#pragma omp target data map(values)
#pragma omp target parallel for firstprivate(base) lastprivate(base)
  for (int i = 0; i < n; ++i)
    base[i] = 2 * i;
  CHECK(values[n - 1] == 2 * (n - 1) && base == values);
}

template <typename T> struct Holder {
  void run() {
    T local = 0;
#pragma omp target teams distribute parallel for lastprivate(member, local)
    for (int i = 0; i < n; ++i)
      member = local = i + before + after;
    CHECK(member == n - 1 && local == n - 1);
#pragma omp target parallel for lastprivate(member) map(this[0 : 1])
    for (int i = 0; i < n; ++i)
      member = 2 * i;
    CHECK_EQ(member, 2 * (n - 1));
  }
  int before = 0;
  T member = 0;
  int after = 0;
};

#define ON_ONE_LINE(x)                                                                             \
  [&](auto step) { _Pragma("omp target map(total)") total += step; }(x);                           \
  _Pragma("omp target map(total)") total *= 2

static void besideGenericLambda() {
  int total = 1;
  ON_ONE_LINE(20);
  CHECK_EQ(total, 42);
}

#ifndef __clang_analyzer__ // Clang refuses these without our mends.
template <typename Number> void addLast(Number &number, int (&pair)[2]) {
#pragma omp for firstprivate(number) lastprivate(number, pair)
  for (int i = 0; i < 8; ++i) {
    if (i == 7)
      number += i;
    pair[0] = pair[1] = i;
  }
}

static void addInSection(double &number) {
#pragma omp sections firstprivate(number) lastprivate(number)
  {
    number += 10;
  }
}

static void referencesInOrphans() {
  double number = 1;
  int pair[2] = {};
#pragma omp target parallel num_threads(4) map(number, pair)
  {
    addLast(number, pair);
    addInSection(number);
  }
#pragma omp parallel num_threads(3)
  addLast(number, pair);
  CHECK(number == 25 && pair[1] == 7);
}
#endif

int main() {
#ifndef __clang_analyzer__
  referencesInOrphans();
#endif
  requireDevice();
  inEveryConstruct<char>();
  inEveryConstruct<long long>();
  inEveryConstruct<float>();
  besideOtherClauses();
  besideGenericLambda();
  double real = 0;
  countersAndLinearVariables(real);
  pointersReachMappedData<int *>();
  Holder<long>().run();
  const auto inLambda = [](auto last) {
#pragma omp target parallel for lastprivate(last)
    for (int i = 0; i < n; ++i)
      last = i;
    return last;
  };
  CHECK_EQ(inLambda(0U), n - 1);
  CHECK_EQ(inLambda(0.0), n - 1);
}
