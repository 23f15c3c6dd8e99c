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
    [=]() mutable {
#pragma omp parallel for reduction(+ : sum) num_threads(2)
      for (int i = 0; i < 4; ++i)
        sum += i;
    }();
  }();
  CHECK_EQ(sum, 7);
}

int main() {
  requireDevice();
  deviceAddress<int>();
  reductionInNestedLambda();
}
