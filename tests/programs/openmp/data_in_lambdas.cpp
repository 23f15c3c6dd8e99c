// In a lambda, the body of `target data` uses the variables that the lambda captures. It may
// also end with a deferred region.
#include "on_device.h"

static void byReference(int &outer) {
  int value = 1, got = 0, count = 2;
  [&] {
#pragma omp target data map(to : value) map(tofrom : outer) if (count > 1)
    {
      value = 20;
#pragma omp target map(present, alloc : value, outer) map(from : got)
      got = value + outer++;
    }
  }();
  CHECK_EQ(value, 20);
  CHECK_EQ(got, 8);
  CHECK_EQ(outer, 8);
}

static void byCopy() {
  int storage[2] = {3, 4};
  int *pointer = storage;
  int got = [=](auto index) mutable {
    int result = 0;
#pragma omp target data map(to : pointer[0 : 2])
    {
      pointer[index] = 40;
#pragma omp target data use_device_ptr(pointer)
#pragma omp target is_device_ptr(pointer) map(from : result)
      result = pointer[index];
    }
    return result;
  }(1);
  CHECK_EQ(got, 4);
  CHECK_EQ(storage[1], 40);
}

static void deferred() {
  int values[2] = {1, 2};
#pragma omp target data map(tofrom : values)
  {
#pragma omp target teams distribute nowait
    for (int i = 0; i < 2; ++i)
      values[i] += 1;
#pragma omp taskwait
    for (int &value : values)
      value = 0;
  }
  CHECK_EQ(values[1], 3);
}

int main() {
  requireDevice();
  int outer = 7;
  byReference(outer);
  byCopy();
  deferred();
}
