#include "table.h"

#include <omp.h>

#pragma omp begin declare target
int table[4] = {1, 2, 3, 4};
int sumOfTable(void) { return table[0] + table[1] + table[2] + table[3]; }
#pragma omp end declare target

int linked[2];

int doubleTableOn(int device) {
  int onHost = 1;
#pragma omp target device(device) map(from : onHost)
  {
    onHost = omp_is_initial_device();
    for (int i = 0; i < 4; ++i)
      table[i] *= 2;
  }
  return !onHost;
}
