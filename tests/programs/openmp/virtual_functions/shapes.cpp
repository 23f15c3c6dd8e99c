#include "Shape.h"

#include <cstdio>

void Shape::draw() const { std::fclose(std::tmpfile()); }

#pragma omp begin declare target
struct Hexagon : Shape {
  int corners() const override;
};
int Hexagon::corners() const { return 6; }
#pragma omp end declare target

Shape *mapDeclaredShape() {
  static Hexagon hexagon;
  const char *bytes = reinterpret_cast<const char *>(&hexagon);
#pragma omp target enter data map(to : bytes[ : sizeof(hexagon)])
  return &hexagon;
}
