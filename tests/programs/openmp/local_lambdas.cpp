// A target region calls a lambda of its own function. What that captures by reference is mapped,
// whether or not the region names it too, and no thread writes to the closure.
// flags: -O2
// flags: -O0
#include "on_device.h"

constexpr int n = 200;

template <typename Number> void inEachConstruct(int count) {
  Number values[n], step = 3, sum = 0;
  int calls = 0;
  const auto fill = [&](int i) {
    values[i] = step * i + count;
#pragma omp atomic
    ++calls;
    return step;
  };
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < count; ++i)
    sum += fill(i);
  CHECK(values[n - 1] == 4 * n - 3 && sum == 3 * n && calls == n);
  step = 1;
#pragma omp target teams distribute map(to : fill)
  for (int half = 0; half < 2; ++half)
#pragma omp parallel for
    for (int i = half; i < count; i += 2)
      fill(i);
  CHECK(values[n - 1] == 2 * n - 1 && calls == 2 * n);
  auto &alias = fill;
  step = 2;
#pragma omp target teams loop firstprivate(step)
  for (int i = 0; i < count; ++i) {
    alias(i);
    values[i] += step;
  }
  CHECK(values[n - 1] == 3 * n && calls == 3 * n);
}

static void namedByRegionToo() {
  int counter = 0, seen[2];
  const auto count = [&] { ++counter; };
#pragma omp target
  count();
  CHECK_EQ(counter, 1);
#pragma omp target
  {
    seen[0] = counter;
    count();
    seen[1] = counter;
  }
  CHECK(seen[0] == 1 && seen[1] == 2 && counter == 2);
#pragma omp target map(to : counter)
  count();
#pragma omp target firstprivate(counter)
  {
    count();
    seen[0] = counter;
  }
  CHECK(seen[0] == 3 && counter == 2);
}

static void sections() {
  int values[n] = {}, others[n] = {}, *pointer = others;
  auto mark = [&](int i) { values[i] = pointer[i] = i; };
#pragma omp target parallel for map(from : values[50 : 10], pointer[0 : 60])
  for (int i = 50; i < 60; ++i)
    mark(i);
  CHECK(values[59] == 59 && others[59] == 59 && values[60] == 0 && pointer == others);
  const auto advance = [&] { ++pointer; };
#pragma omp target map(pointer[0 : 2])
  {
    advance();
    *pointer = 7;
  }
  CHECK(others[1] == 7 && pointer == others);
}

struct Scaler {
  double unused[4];
  int factor = 3;

  void run() {
    int values[n];
    const auto scaled = [this](int i) { return factor * i; };
#pragma omp target teams distribute parallel for map(to : factor)
    for (int i = 0; i < n; ++i)
      values[i] = scaled(i);
    CHECK_EQ(values[n - 1], 3 * (n - 1));
  }
};

int main() {
  requireDevice();
  inEachConstruct<int>(n);
  inEachConstruct<double>(n);
  namedByRegionToo();
  sections();
  Scaler().run();
}
