// A source with no device code but that of the class which it maps.
#include "Shape.h"

namespace {

struct Polygon : Shape {
  int corners() const override { return 7; }
};

} // namespace

Shape *mapPlainShape() {
  static Polygon polygon;
#pragma omp target enter data map(to : polygon)
  return &polygon;
}
