// A metadirective chooses by conditions that depend on variables and template parameters.
// flags: -O0 -g
// flags: -O2

// clang-tidy is Clang without our mends, which refuses this program.
#ifndef __clang_analyzer__
#include "on_device.h"

// clang-format off
static int onDevice(int count) {
  int total = 0;
#pragma omp metadirective \
    when(user = {condition(count == 200)}: parallel for reduction(+ : total)) \
    when(user = {condition(count > 100)}: target teams distribute parallel for reduction(+ : total)) \
    default(nothing)
  for (int i = 0; i < count; ++i)
    if (omp_is_initial_device())
      total += 0;
    else
      total += [] { return 1; }();
  return total;
}

template <bool isWide> int threads() {
  int count = 0;
#pragma omp metadirective when(user = {condition(isWide)}: target parallel num_threads(5) map(count)) \
    default(target map(count))
  {
#pragma omp atomic
    ++count;
  }
  return count;
}

static int inRegion(int width) {
  int count = 0;
#pragma omp target map(count)
#pragma omp metadirective when(device = {kind(gpu)}, user = {condition(width > 1)}: parallel num_threads(width))
#pragma omp atomic
  ++count;
  return count;
}

static int updated(int *asks) {
  int value = 1, result;
#pragma omp target data map(to : value)
  {
#pragma omp target map(value)
    value = 2;
#pragma omp metadirective when(user = {condition((*asks)--)}: target update from(value))
    const int seen = value;
    result = seen;
  }
  return result;
}
// clang-format on

int main() {
  requireDevice();
  CHECK(onDevice(100) == 0 && onDevice(101) == 101 && onDevice(200) == 0);
  CHECK(threads<true>() == 5 && threads<false>() == 1);
  CHECK(inRegion(0) == 1 && inRegion(7) == 7);
  int asks = 1;
  CHECK(updated(&asks) == 2 && updated(&asks) == 1 && asks == -1);
}
#endif
