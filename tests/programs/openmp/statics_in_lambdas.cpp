// A directive in a lambda that captures by copy works on a static local itself.
// flags: -O0
#include "on_device.h"

template <typename T> static void deviceAddress() {
  static T cells[2];
  [=]() mutable {
#pragma omp target data map(cells)
#pragma omp target data use_device_addr(cells)
#pragma omp target has_device_addr(cells)
    cells[1] = 5;
  }();
  CHECK_EQ(cells[1], 5);
}

static void reductionInNestedLambda() {
  static int sum = 1;
  [=]() mutable {
#pragma omp parallel num_threads(1)
    [=]() mutable {
#pragma omp parallel for reduction(+ : sum) num_threads(2)
      for (int i = 0; i < 4; ++i)
        sum += i;
    }();
  }();
  CHECK_EQ(sum, 7);
}

static void lambdaInRegion() {
  static int count = 1;
#pragma omp target map(count)
  [=]() mutable { ++count; }();
  CHECK_EQ(count, 2);
}

// clang-tidy is Clang without our mends, which refuses the rest.
#ifndef __clang_analyzer__
static int total = 1;

template <typename T> static void inGenericLambda() {
  static T cells[2];
  int prefixes[4];
  [&](auto) {
#pragma omp target data map(cells, total) use_device_addr(cells, total)
#pragma omp target has_device_addr(cells, total)
    cells[1] = ++total;
#pragma omp parallel for reduction(inscan, + : total) num_threads(2)
    for (int i = 0; i < 4; ++i) {
      total += i;
#pragma omp scan inclusive(total)
      prefixes[i] = total;
    }
  }(0);
  CHECK_EQ(cells[1], 2);
  CHECK_EQ(prefixes[2], 5);
}

const short limit = 62;

static void sharedConstant() {
  [](auto seen) {
#pragma omp target parallel num_threads(1) shared(limit) map(seen)
    seen = limit;
    CHECK_EQ(seen, 62);
  }(0);
}

static void withNoCaptures() {
  static int sum = 1;
  total = 1;
  [] {
#pragma omp parallel for reduction(+ : sum, total) num_threads(2)
    for (int i = 0; i < 4; ++i)
      sum += i, total += i;
  }();
  CHECK(sum == 7 && total == 7);
}

int main() {
  requireDevice();
  deviceAddress<int>();
  reductionInNestedLambda();
  lambdaInRegion();
  inGenericLambda<int>();
  sharedConstant();
  withNoCaptures();
}
#endif
