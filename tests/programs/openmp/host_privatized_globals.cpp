// Where a host construct makes a `declare target` variable private, a region inside it uses that
// copy, and leaves the device's alone. A local reference to a global is mapped like any other.
// flags: -O0
// flags: -O2
#include "check.h"

#pragma omp declare target
int scalar = 1, array[3] = {2, 3, 4}, *pointer;
static int scalarOfDevice() { return scalar; }
#pragma omp end declare target

template <typename T> static void usePrivateCopies() {
  int data[2] = {5, 6};
#pragma omp parallel num_threads(2) private(scalar, pointer) firstprivate(array, data)
  {
    T sum = 0;
    scalar = 10;
    array[1] = 20;
    pointer = data;
#pragma omp target map(from : sum) map(to : pointer[0 : 2])
    sum = scalar++ + array[1]++ + pointer[1] + scalarOfDevice();
    CHECK_EQ(sum, 37);
    CHECK_EQ(scalar, 10);
    CHECK_EQ(array[1], 21);
#pragma omp target teams distribute parallel for reduction(+ : scalar)
    for (int i = 0; i < 4; ++i)
      scalar += array[1];
    CHECK_EQ(scalar, 94);
  }
}

int hostScalar = 1, hostArray[2] = {2, 3};

template <typename T> static void useReferences() {
  int &number = hostScalar;
  T(&table)[2] = hostArray;
#pragma omp target map(number)
  number = number + table[1];
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 2; ++i)
    table[i] += number;
  CHECK_EQ(hostScalar, 4);
  CHECK_EQ(hostArray[1], 7);
}

int main() {
  useReferences<int>();
  usePrivateCopies<long>();
#pragma omp parallel for num_threads(2) reduction(+ : scalar)
  for (int i = 0; i < 4; ++i) {
#pragma omp target map(scalar)
    scalar += i;
  }
  CHECK_EQ(scalar, 7);

  int onDevice = 0;
#pragma omp target map(from : onDevice)
  onDevice = scalar + array[1];
  CHECK_EQ(onDevice, 4);
}
