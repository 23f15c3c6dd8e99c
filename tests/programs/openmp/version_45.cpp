// As OpenMP 4.5, defaultmap(tofrom: scalar) copies numbers back, and still translates pointers.
// Last values come back too.
// flags: -O1 -fopenmp-version=45
#include "on_device.h"

template <typename T> static T sumInTemplate(const T *values) {
  T sum = 0;
#pragma omp target teams distribute parallel for defaultmap(tofrom : scalar) reduction(+ : sum)
  for (int i = 0; i < 3; ++i)
    sum += values[i];
  return sum;
}

static void lastValuesComeBack() {
  int last = 0;
  int pair[2] = {};
#pragma omp target teams distribute lastprivate(last, pair)
  for (int i = 0; i < 8; ++i)
    last = pair[1] = i;
  CHECK_EQ(last, 7);
  CHECK_EQ(pair[1], 7);
}

int main() {
  requireDevice();
  lastValuesComeBack();
  int values[] = {1, 2, 3};
  int *pointer = values;
  int *const &reference = pointer;
  int copied = 0;
#pragma omp target data map(values)
  {
#pragma omp target defaultmap(tofrom : scalar)
    copied = pointer[0] = reference[1] + 40;
    CHECK_EQ(sumInTemplate(pointer), 47);
  }
  CHECK_EQ(copied, 42);
  CHECK_EQ(values[0], 42);
  CHECK(pointer == values);
}
