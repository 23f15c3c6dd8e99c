// With cancellation off, a region that has `cancel` runs to its end.
#include "on_device.h"

int main(void) {
  requireDevice();
  int inScope = 0, inLoop = 0, asked = 0;
#pragma omp target parallel num_threads(4) map(inScope, inLoop, asked)
  {
#pragma omp scope reduction(+ : inScope)
    ++inScope;
#pragma omp cancel parallel if (omp_get_thread_num() == 0 && ++asked)
#pragma omp cancellation point parallel
#pragma omp for reduction(+ : inLoop)
    for (int i = 0; i < 10; ++i)
      inLoop += i;
  }
  CHECK(inScope == 4 && inLoop == 45 && asked == 1);
}
