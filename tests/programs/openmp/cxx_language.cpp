// Constructors of globals, new, virtual calls, lambdas, function pointers, <cmath> and <complex>.
// flags: -O0
// flags: -O2 -g
#include "on_device.h"

#include <array>
#include <cmath>
#include <complex>

#pragma omp declare target
struct Table {
  Table() {
    for (int i = 0; i < 4; ++i)
      squares[i] = omp_is_initial_device() ? -1 : i * i;
  }
  int squares[4];
};
Table table;

struct Shape {
  virtual ~Shape() = default;
  virtual int corners() const = 0;
};

struct Triangle : Shape {
  int corners() const override { return 3; }
};

/// Needs the runtime's state for its thread, which Triangle's function does not.
struct Polygon : Shape {
  int corners() const override { return omp_get_thread_num(); }
};
#pragma omp end declare target

static void globalsAreConstructedOnDevice() {
  int square = 0;
#pragma omp target map(square)
  square = table.squares[3];
  CHECK_EQ(square, 9);
}

static void virtualCallsWork() {
  int corners[10];
#pragma omp target parallel num_threads(10) map(from : corners)
  {
    int thread = omp_get_thread_num();
    Shape *shape = thread % 2 ? static_cast<Shape *>(new Polygon) : new Triangle;
    corners[thread] = shape->corners();
    delete shape;
  }
  for (int i = 0; i < 10; ++i)
    CHECK_EQ(corners[i], i % 2 ? i : 3);
}

template <typename Body> static void forEach(int count, const Body &body) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i)
    body(i);
}

/// The lambda is a temporary, which Clang leaves on the stack of the thread that made it.
static void threadsSeeTemporaries() {
  int values[70];
#pragma omp target map(from : values)
  {
    int factor = 3;
    forEach(70, [&](int i) { values[i] = factor * i; });
  }
  for (int i = 0; i < 70; ++i)
    CHECK_EQ(values[i], 3 * i);
}

struct Filler {
  int first[9];
  int *values;

  void fill() const {
#pragma omp parallel for
    for (int i = 0; i < 9; ++i)
      values[i] = first[i];
  }
};

static void fillFromCopy(Filler filler) { filler.fill(); }

static void threadsSeeParametersPassedByValue() {
  int values[9];
#pragma omp target map(from : values)
  fillFromCopy({{9, 8, 7, 6, 5, 4, 3, 2, 1}, values});
  for (int i = 0; i < 9; ++i)
    CHECK_EQ(values[i], 9 - i);
}

static void checkedAccessLinks(size_t index) {
  std::array<int, 3> values = {4, 5, 6};
#pragma omp target map(values)
  values[0] = values.at(index);
  CHECK_EQ(values[0], 6);
}

#pragma omp begin declare target indirect
int twice(int x) { return omp_is_initial_device() ? -1 : 2 * x; }
int thrice(int x) { return omp_is_initial_device() ? -1 : 3 * x; }
#pragma omp end declare target

static void hostPointerCallsDeviceFunction(int (*function)(int), int expected) {
  int result = 0;
#pragma omp target map(result) firstprivate(function)
  result = function(7);
  CHECK_EQ(result, expected);
}

static double mixOfMath(double x) {
  std::complex<double> z(x, 1);
  return std::abs(std::exp(z) / std::sqrt(z) * std::pow(z, 2)) + std::cbrt(float(x)) +
         std::hypot(x, 2) + std::isnan(x);
}

static void standardMathMatchesHost(double x) {
  double result = 0;
#pragma omp target map(result)
  result = mixOfMath(x);
  CHECK_NEAR(result, mixOfMath(x), 1e-6);
}

int main() {
  requireDevice();
  globalsAreConstructedOnDevice();
  virtualCallsWork();
  threadsSeeTemporaries();
  threadsSeeParametersPassedByValue();
  checkedAccessLinks(2);
  hostPointerCallsDeviceFunction(twice, 14);
  hostPointerCallsDeviceFunction(thrice, 21);
  standardMathMatchesHost(0.75);
}
