// A region may use a member of a call's result or of a temporary, which is no list item.
// flags: -O0 -fopenmp-version=45
// flags: -O2
#include "check.h"

struct Point {
  int x, y;
};

struct Line {
  Point &at(int index) { return ends[index]; }
  Point ends[2];
};

static Point mirrored(Point point) { return {point.y, point.x}; }

template <typename Shape> static void stretch(Shape &shape, int factor) {
#ifdef __OPENCUDA__ // Clang by itself, and so clang-tidy, refuses this.
#pragma omp target teams distribute parallel for
#endif
  for (int i = 0; i < 2; ++i)
    shape.at(i).x *= factor;
}

int main(int argc, char **) {
  Line line = {{{1, 2}, {3, 4}}};
  stretch(line, 10);
  CHECK(line.ends[0].x == 10 && line.ends[1].x == 30);

  Point first = {5, 6}, second = {7, 8}, *pointer = &first;
  int sum = 0, scratch = 1;
#ifdef __OPENCUDA__
#pragma omp target map(sum, pointer[0 : 1])
#endif
  sum = mirrored(second).x + Point{++scratch, 0}.x + (argc > 0 ? line.ends[0] : second).y +
        (&pointer[0])->y;
  CHECK_EQ(sum, 8 + 2 + 2 + 6);
  CHECK_EQ(scratch, 1);
}
