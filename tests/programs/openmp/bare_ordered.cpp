// An `ordered` clause needs no number for `doacross`, and without that still orders blocks.
// flags: -O1 -fopenmp-version=52
#include "on_device.h"

constexpr int size = 20;

// Clang by itself, and so clang-tidy, refuses these loops.
#ifdef __OPENCUDA__
template <typename T> static void oneLoop() {
  T sums[size] = {};
#pragma omp target parallel for ordered map(sums)
  for (int i = 1; i < size; ++i) {
#pragma omp ordered doacross(sink : i - 1)
    sums[i] = sums[i - 1] + i;
#pragma omp ordered doacross(source:)
  }
  CHECK_EQ(sums[size - 1], size * (size - 1) / 2);
}

static void collapsedLoops() {
  int steps[size][size] = {};
#pragma omp target parallel for ordered collapse(2) map(steps)
  for (int i = 1; i < size; ++i)
    for (int j = 1; j < size; ++j) {
#pragma omp ordered doacross(sink : i - 1, j) doacross(sink : i, j - 1)
      steps[i][j] = 1 + (steps[i - 1][j] > steps[i][j - 1] ? steps[i - 1][j] : steps[i][j - 1]);
#pragma omp ordered doacross(source : omp_cur_iteration)
    }
  CHECK_EQ(steps[size - 1][size - 1], 2 * size - 3);
}

static void blocksThenDoacross() {
  int digits = 0;
#pragma omp target parallel for ordered map(digits)
  for (int i = 1; i < 6; ++i)
#pragma omp ordered
    digits = digits * 10 + i;
  CHECK_EQ(digits, 12345);
#pragma omp parallel for ordered
  for (int i = 6; i < 9; ++i) {
#pragma omp ordered doacross(sink : i - 1)
    digits = digits * 10 + i;
#pragma omp ordered doacross(source:)
  }
  CHECK_EQ(digits, 12345678);
}

int main() {
  requireDevice();
  oneLoop<long>();
  collapsedLoops();
  blocksThenDoacross();
}
#endif
