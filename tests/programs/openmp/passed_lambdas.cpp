// A lambda that is passed to the function with the target region reaches what it captures by
// reference, and mapped data through the pointers among that.
// flags: -O2
// flags: -O0
#include "on_device.h"

constexpr int n = 100;

template <typename Body> void once(Body body) {
#pragma omp target
  body();
}

template <typename Body> void later(Body body) {
#pragma omp target nowait
  body();
}

template <typename Body> void forAll(const Body &body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i)
    body(i);
}

static void variables() {
  int values[n] = {}, *pointer = values, result = 0;
  const int step = values[0] + 2;
#pragma omp target data map(values)
  {
    forAll([&](int i) { pointer[i] = step * i; });
    forAll([&, pointer](auto i) { pointer[i] += step; });
    once([&] { result = pointer[1] + values[2]; });
    CHECK(result == 10 && values[1] == 0);
  }
  CHECK(values[n - 1] == 2 * n && pointer == values);
  forAll([&row = values](int i) { row[i] = -i; });
  CHECK_EQ(values[n - 1], 1 - n);
}

static void lambdasOfLambdas() {
  int values[n] = {}, *byReference = values, *byCopy = values, offset = 3;
  const auto inner = [&, byCopy](int i) { byReference[i] = byCopy[i] + offset + i; };
#pragma omp target data map(values)
  forAll([&](int i) { inner(i); });
  CHECK_EQ(values[n - 1], n + 2);
  const auto local = [&](int i) { byReference[i] = offset; };
#pragma omp target data map(values)
#pragma omp target
  for (int i = 0; i < n; ++i)
    local(i);
  CHECK_EQ(values[n - 1], 3);
}

template <typename Body> struct Wrapper {
  char tag;
  Body body;
};

static void copiesOfLambdas() {
  int values[n] = {}, *pointer = values, count = 0, offset = 3;
  const auto inner = [&, pointer](int i) { pointer[i] += offset; };
  const auto middle = [=, &values](int i) { inner(i), values[i] += i; };
  forAll([=](int i) { middle(i); });
  CHECK_EQ(values[n - 1], n + 2);

  const auto step = [&count] { ++count; };
  const Wrapper<decltype(step)> wrapper = {'w', step};
  const auto twice = [step, wrapper] { step(), wrapper.body(); };
  once(twice);
  once([&] { twice(); });
  later(twice);
#pragma omp taskwait
#pragma omp target
  twice();
  CHECK_EQ(count, 8);
}

struct Field {
  int count = 0;
  double *values;
  double scale = 2;

  void fill() {
    forAll([this](int i) { values[i] = scale * i; });
    once([&] { ++count; });
    later([this] { ++count; });
#pragma omp taskwait
    const auto local = [this](int i) { values[i] += scale; };
#pragma omp target
    for (int i = 0; i < n; ++i)
      local(i);
  }
};

int main() {
  requireDevice();
  variables();
  lambdasOfLambdas();
  copiesOfLambdas();
  double values[n];
  Field field{0, values};
#pragma omp target data map(from : values)
  field.fill();
  CHECK(values[n - 1] == 2 * n && field.count == 2 && field.values == values);
}
