// Variables and functions of one file, used by regions in another. Each device has its own copy.
// flags: -O0
// flags: -O2
#include "check.h"
#include "table.h"

#include <omp.h>

static int sumOn(int device) {
  int sum = 0;
#pragma omp target device(device) map(from : sum)
  sum = sumOfTable();
  return sum;
}

int main(void) {
  CHECK(doubleTableOn(0));
  CHECK_EQ(sumOn(0), 20);
  CHECK_EQ(sumOfTable(), 10);
  for (int device = 1; device < omp_get_num_devices(); ++device)
    CHECK_EQ(sumOn(device), 10);

  table[0] = 100;
#pragma omp target update to(table[0 : 1]) device(0)
  CHECK_EQ(sumOn(0), 118);
#pragma omp target update from(table) device(0)
  CHECK_EQ(table[3], 8);

  linked[0] = 7;
#pragma omp target map(tofrom : linked)
  linked[1] = linked[0] * 6;
  CHECK_EQ(linked[1], 42);
}
