// Whatever its linkage, a declare target variable is one variable with two copies.
// flags: -O0
// flags: -O2 -fvisibility=hidden
#include "on_device.h"

struct Box {
  Box() : value(1) {}
  int value;
};

#pragma omp begin declare target
namespace {
int unnamed = 1;
struct Pair {
  int first, second;
} pair;
} // namespace
static Box constructed;
static const int table[] = {4, 5};
extern const int shared[] = {6, 7};
inline int inlined = 1;
template <typename T> struct Holder {
  static T member;
};
template <typename T> T Holder<T>::member = 1;
template <typename T> T templated = 1;

static int sum() {
  return unnamed + constructed.value + inlined + Holder<int>::member + templated<int> + pair.first +
         pair.second;
}
#pragma omp end declare target

static void setAll(int value) {
  unnamed = constructed.value = inlined = Holder<int>::member = templated<int> = value;
  pair = {value, value};
}

template <typename T> static T sumAfterUpdate() {
#ifdef __OPENCUDA__ // Clang by itself, and so clang-tidy, refuses this.
#pragma omp target update to(unnamed, constructed, inlined, Holder<T>::member, templated<T>)
#pragma omp target update to(pair.first, pair.second)
#endif
  T result = 0;
#pragma omp target map(from : result)
  result = sum();
  return result;
}

int main() {
  requireDevice();
  int seen = 0;
  setAll(2);
#pragma omp target map(from : seen)
  seen = sum();
  CHECK_EQ(seen, 5);

#pragma omp target map(always, to : unnamed, constructed, pair) map(from : seen)
  seen = sum();
  CHECK_EQ(seen, 11);

  setAll(3);
  CHECK_EQ(sumAfterUpdate<int>(), 21);

#pragma omp target
  unnamed = constructed.value = 8;
#ifdef __OPENCUDA__
#pragma omp target update from(unnamed, constructed.value)
#endif
  CHECK_EQ(unnamed + constructed.value, 16);

  const int *pointer = table;
  const int *other = shared;
#pragma omp target map(from : seen)
  seen = pointer[1] + other[1];
  CHECK_EQ(seen, 12);
}
