// The static locals of a host function have their values in its regions.
// flags: -O0 -g
// flags: -O2
#include "on_device.h"

static void constantsHaveTheirValues(int index) {
  static constexpr double direct[] = {1, 2, 3};
  static const int sparse[40] = {10, 20};
  static const int *const pointers[] = {sparse, sparse + 1};
  const auto read = [](int i) { return sparse[i] + *pointers[i]; };
  double sum = 0;
#pragma omp target map(sum)
  {
    const double *first = direct;
    sum = first[index] + read(index);
  }
  CHECK_EQ(sum, 42);
}

static void namedOnesArePaired() {
  static int counts[30] = {1, 2};
#pragma omp declare target(counts)
  counts[0] = 40;
#ifdef __OPENCUDA__ // Clang by itself, and so clang-tidy, refuses this.
#pragma omp target update to(counts[0 : 1])
#endif
#pragma omp target
  counts[2] = counts[0] + counts[1];
  CHECK_EQ(counts[2], 0);
#ifdef __OPENCUDA__
#pragma omp target update from(counts)
#endif
  CHECK_EQ(counts[2], 42);
}

#pragma omp begin declare target
inline int &setting() {
#ifndef __NVPTX__
  static long usesOnHost;
  CHECK_EQ(++usesOnHost, 1);
#endif
  static int value = 1;
  return value;
}
#pragma omp end declare target

static void thoseOfDeviceFunctionsArePaired() {
  int &value = setting();
  value = 42;
#pragma omp target update to(value)
  int seen = 0;
#pragma omp target map(seen)
  seen = setting();
  CHECK_EQ(seen, 42);
}

#pragma omp begin declare target
template <typename T> T &settingOf() {
  static T value = 1;
  return value;
}
template <typename T> struct Registry {
  static T &entry() {
    return []() -> T & {
      static T values[3] = {1, 2, 3};
      return values[1];
    }();
  }
};
#pragma omp end declare target

template <typename T> static void thoseOfTemplatesArePaired() {
  T &value = settingOf<T>();
  T &entry = Registry<T>::entry();
  value = 40;
  entry = 60;
#pragma omp target update to(value, entry)
#pragma omp target
  settingOf<T>() += Registry<T>::entry();
#pragma omp target update from(value)
  CHECK_EQ(value, 100);
}

int main() {
  requireDevice();
  constantsHaveTheirValues(1);
  namedOnesArePaired();
  thoseOfDeviceFunctionsArePaired();
  thoseOfTemplatesArePaired<int>();
  thoseOfTemplatesArePaired<double>();
}
