// Regions see references, structured bindings, members and what lambdas capture.
// flags: -std=c++20 -O2
// flags: -std=c++20 -O0 -g
#include "on_device.h"

// clang-tidy is Clang without our mends, which refuses this program.
#ifndef __clang_analyzer__

#include <utility>

constexpr int rows = 3, columns = 5, cells = rows * columns;

template <typename T> void references(const T &factor, T &&offset, T *const &field) {
#pragma omp target teams distribute map(from : field[0 : cells])
  for (int r = 0; r < rows; ++r) {
    const T &again = factor;
#pragma omp parallel for
    for (int c = 0; c < columns; ++c)
      field[r * columns + c] = c * factor + again + offset;
  }
  CHECK_EQ(field[cells - 1], columns * factor + offset);

  T seen = 0;
#pragma omp target map(from : seen) firstprivate(offset)
  {
#pragma omp parallel num_threads(4)
#pragma omp atomic
    offset += factor;
    seen = offset;
  }
  CHECK_EQ(seen, offset + 4 * factor);
}

template <typename Pair> void bindings(Pair pair) {
  auto [count, step] = pair;
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) num_teams(count)
  for (int i = 0; i < count; ++i) {
    decltype(step) copy = step;
    copy += 1;
    sum += copy + [&] { return step; }();
  }
  CHECK_EQ(sum, count * (2 * step + 1));
#pragma omp target parallel for reduction(+ : step) firstprivate(count)
  for (int i = 0; i < 10; ++i)
    step += count;
  CHECK_EQ(step, pair.second + 10 * count);
}

static void bindingsOfAllKinds() {
  int values[4] = {1, 2, 3, 4};
  struct Span {
    int *data;
    int size;
  } span = {values, 4};
  const auto &[data, size] = span;
#pragma omp target teams distribute map(data[0 : size])
  for (int i = 0; i < size; ++i) {
    auto [low, high] = std::pair(i, 10 * i);
#pragma omp parallel num_threads(2)
#pragma omp atomic
    data[i] += low + high;
  }
  CHECK_EQ(values[3], 4 + 66);

  auto &[first, second, third, fourth] = values;
#pragma omp target data map(first)
  {
#pragma omp target map(first)
    first = second;
#pragma omp target update from(first)
    CHECK_EQ(first, second);
  }
  const auto byCopy = [=] {
    int result = 0;
#pragma omp target map(from : result)
    result = third + fourth;
    return result;
  };
  CHECK_EQ(byCopy(), values[2] + values[3]);
}

template <typename T> struct Members {
  void reduce() {
#pragma omp target teams distribute parallel for reduction(+ : sum, counts)
    for (int i = 0; i < 100; ++i) {
      sum += before + after;
      counts[1] += after;
    }
    CHECK(sum == 305 && counts[1] == 200);
  }

  void useInLambdas() {
    int scale = 3, values[8] = {};
    int *out = values;
    const auto fill = [&](auto offset) {
#pragma omp target teams distribute map(from : out[0 : 8])
      for (int i = 0; i < 8; ++i)
#pragma omp parallel num_threads(1)
        out[i] = [&](auto factor) { return scale * factor; }(i) + offset;
    };
    fill(1);
    CHECK_EQ(values[7], 22);
    const auto onHost = [=, this](auto offset) {
      int result = 0;
#pragma omp parallel num_threads(1)
      result = [&] { return scale + after; }() + offset;
      return result;
    };
    CHECK_EQ(onHost(1L), 6);
  }

  int before = 1;
  T sum = 5;
  int counts[2] = {};
  int after = 2;
};

struct NoTemplate {
  template <typename T> void reduce(T step) {
#pragma omp target teams distribute parallel for reduction(+ : sum) firstprivate(own)
    for (int i = 0; i < 300; ++i) {
      own = i;
      sum += step;
    }
    CHECK(sum == 300 * step && own == -1);
  }

  long sum = 0;
  int own = -1;
};

int main() {
  requireDevice();
  double reals[cells];
  references(2.5, 1.0, +reals);
  short shorts[cells];
  references<short>(2, 1, shorts);
  bindings(std::pair(3, 7L));
  bindingsOfAllKinds();
  Members<double> members;
  members.reduce();
  members.useInLambdas();
  NoTemplate().reduce(2);
}

#endif
