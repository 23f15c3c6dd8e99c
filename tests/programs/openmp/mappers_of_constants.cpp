// A mapper applies to const objects of its type too.
#include "on_device.h"

// clang-tidy is Clang without our mends, which refuses this program.
#ifndef __clang_analyzer__

namespace library {
struct Vector {
  double *data;
  int size;
};
#pragma omp declare mapper(Vector v) map(v, v.data[ : v.size])
} // namespace library

using library::Vector;

struct Span {
  double *data;
};
#pragma omp declare mapper(two : Span s) map(s, s.data[ : 2])
#pragma omp declare mapper(three : Span s) map(s, s.data[ : 2])
#pragma omp declare mapper(three : const Span s) map(s, s.data[ : 3])

template <typename V> double second(const V &vector) {
  double result = 0;
#pragma omp target map(to : vector) map(from : result)
  result = vector.data[1];
  return result;
}

static double withoutClause(const Vector &vector) {
  double result = 0;
#pragma omp target map(from : result)
  result = vector.data[1];
  return result;
}

static double named(const Span &a, const Span &b) {
  double result = 0;
#pragma omp target map(mapper(two), to : a) map(mapper(three), to : b) map(from : result)
  result = a.data[1] + b.data[2];
  return result;
}

int main() {
  requireDevice();
  double first[] = {1, 2, 3}, other[] = {10, 20, 30};
  const Vector vector = {first, 3};
  CHECK_EQ(second(vector), 2);
  CHECK_EQ(withoutClause(vector), 2);
  CHECK_EQ(named({first}, {other}), 32);

#pragma omp target enter data map(to : vector)
  first[1] = 5;
  CHECK_EQ(second(vector), 2);
#pragma omp target update to(vector)
  CHECK_EQ(second(vector), 5);
#pragma omp target exit data map(release : vector)
  CHECK(!omp_target_is_present(first, omp_get_default_device()));
}

#endif
