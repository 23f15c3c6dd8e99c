// Deferred target constructs and host tasks run in the order that their dependences give.
// flags: -O0
// flags: -O1
#include "check.h"

#include <omp.h>

enum { chains = 12, length = 64, steps = 3 };

static void enqueueChain(int *data, int device) {
#pragma omp target enter data map(to : data[0 : length]) device(device) nowait depend(out : *data)
  for (int step = 1; step <= steps; ++step) {
#pragma omp target teams distribute parallel for device(device) nowait depend(inout : *data)
    for (int i = 0; i < length; ++i)
      data[i] = omp_is_initial_device() ? -1 : data[i] * 10 + step;
  }
#pragma omp target update from(data[0 : length]) device(device) nowait depend(inout : *data)
#pragma omp task depend(inout : *data)
  data[0] += 5000;
#pragma omp target update to(data[0 : 1]) device(device) nowait depend(inout : *data)
#pragma omp target exit data map(from : data[0 : length]) device(device)                           \
    nowait depend(inout : *data)
}

static void runChains(void) {
  int data[chains][length];
  for (int chain = 0; chain < chains; ++chain) {
    for (int i = 0; i < length; ++i)
      data[chain][i] = chain + i;
    enqueueChain(data[chain], chain % omp_get_num_devices());
  }
#pragma omp taskwait
  for (int chain = 0; chain < chains; ++chain)
    for (int i = 0; i < length; ++i)
      CHECK_EQ(data[chain][i], (chain + i) * 1000 + 123 + (i == 0 ? 5000 : 0));
}

int main(void) {
  CHECK(omp_get_num_devices() > 0);
  runChains();
#pragma omp parallel num_threads(3)
#pragma omp single
  runChains();
}
