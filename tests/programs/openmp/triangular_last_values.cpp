// The counters of collapsed loops end as in a serial nest, also if their bounds use outer ones.
// flags: -O0
// flags: -O2
#include "on_device.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define CHECK_NEST(...)                                                                            \
  do {                                                                                             \
    T i = 0, j = 0, k = 0;                                                                         \
    PRAGMA(omp __VA_ARGS__ collapse(3) lastprivate(k, i, j))                                       \
    for (i = 0; i < size; i += 2)                                                                  \
      for (j = 0; j < i + 3; ++j)                                                                  \
        for (k = i; k < size + 4; ++k) {                                                           \
        }                                                                                          \
    CHECK_EQ(i, 10);                                                                               \
    CHECK_EQ(j, 11);                                                                               \
    CHECK_EQ(k, 13);                                                                               \
  } while (false)

template <typename T> static void everyConstruct(T size) {
  CHECK_NEST(parallel for);
  CHECK_NEST(simd);
  CHECK_NEST(target parallel loop);
  CHECK_NEST(target teams distribute);
  CHECK_NEST(target teams distribute parallel for);
}

static void outerCounterIsLocal(int size) {
  int j = 0;
#pragma omp target teams distribute parallel for simd collapse(2) lastprivate(j)
  for (int i = size; i > 2; --i)
    for (j = 0; j < i; ++j) {
    }
  CHECK_EQ(j, 3);
}

int main() {
  requireDevice();
  everyConstruct(9);
  outerCounterIsLocal(9);
}
