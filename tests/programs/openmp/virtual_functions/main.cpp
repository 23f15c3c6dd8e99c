// Regions use the virtual functions and bases of objects that the host has made.
// flags: -O0 -Wno-openmp-mapping
// flags: -O2 -g -Wno-openmp-mapping
#include "Shape.h"
#include "on_device.h"

namespace {

struct Polygon : Shape {
  explicit Polygon(int count) : count(count) {}
  int corners() const override { return omp_is_initial_device() ? -1 : count; }
  int count;
};

struct Named {
  virtual char initial() { return 'n'; }
  int padding[3] = {};
};

template <int count> struct Regular : Named, Shape {
  int corners() const override { return count + padding[0]; }
};

int cornersOf(const Shape *shape) {
  int corners = 0;
#pragma omp target teams distribute parallel for reduction(+ : corners)
  for (int i = 0; i < 10; ++i)
    corners += shape->corners();
  return corners / 10;
}

void virtualCalls() {
  Polygon polygons[2] = {Polygon(3), Polygon(4)};
  Regular<5> pentagon;
#pragma omp target data map(polygons[ : 2], pentagon)
  {
    CHECK_EQ(cornersOf(&polygons[1]), 4);
    CHECK_EQ(cornersOf(&pentagon), 5);
  }
  CHECK(polygons[0].corners() == -1 && pentagon.initial() == 'n');
  const Shape *hexagon = mapDeclaredShape(), *heptagon = mapPlainShape();
  CHECK_EQ(cornersOf(hexagon), 6);
  CHECK_EQ(cornersOf(heptagon), 7);
#pragma omp target exit data map(delete : hexagon[ : 1], heptagon[ : 1])
}

struct Initialled : Named {
  char initial() override { return 'i'; }
};

void objectsOfBothSides() {
  Initialled ofHost;
  char initials[2] = {};
  char (Named::*method)() = &Named::initial;
#pragma omp target map(ofHost) firstprivate(method)
  {
    Named ofDevice;
    Named *both[] = {&ofHost, &ofDevice};
    for (int i = 0; i < 2; ++i)
      initials[i] = (both[i]->*method)();
  }
  CHECK(initials[0] == 'i' && initials[1] == 'n');
}

struct Solver {
  /// An abstract class has only the constructor for bases.
  Solver() {
#pragma omp target map(start)
    start = 2;
  }
  virtual int step(int value) const = 0;
  int run() {
    int result = 0;
#pragma omp target map(result)
    result = step(start);
    return result;
  }
  int start = 0;
};

struct Tripler : Solver {
  int step(int value) const override { return 3 * value; }
};

struct Counter {
  int count = 1;
};

struct Left : virtual Counter {
  Left() {
#pragma omp target
    count += own;
  }
  ~Left() {
#pragma omp target map(own)
    own = 0;
    CHECK_EQ(own, 0);
  }
  int own = 10;
};

struct Both : Named, Left {
  Both() {
#pragma omp target
    count += 100;
  }
  long between[4] = {};
};

} // namespace

int main() {
  requireDevice();
  virtualCalls();
  objectsOfBothSides();
  CHECK_EQ(Tripler().run(), 6);
  CHECK_EQ(Left().count, 11);
  CHECK_EQ(Both().count, 111);
}
