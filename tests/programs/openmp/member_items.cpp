// Data members, references, and globals in templates work in the clauses of a region.
#include "on_device.h"

struct Counter {
  long last = 0;

  template <int count> void inMemberTemplate() {
// clang-tidy is Clang without our mends, which crashes on this directive and the next.
#ifndef __clang_analyzer__
#pragma omp target teams distribute parallel for lastprivate(last)
#endif
    for (int i = 0; i < count; ++i)
      last = i;
  }

  void inGenericLambda() {
    [&](auto count) {
#ifndef __clang_analyzer__
#pragma omp target parallel for lastprivate(last)
#endif
      for (int i = 0; i < count; ++i)
        last = i;
    }(70);
  }
};

struct Point {
  int x, y;
};

struct Path {
  Point points[3] = {};

  void fill(Point (&grid)[2][2]) {
#pragma omp target parallel for lastprivate(points, grid)
    for (int i = 0; i < 9; ++i)
      points[0] = points[1] = points[2] = grid[0][0] = grid[0][1] = grid[1][0] =
          grid[1][1] = {i, -i};
  }
};

template <typename T> struct Table {
  T scale = 3;
  int cells[4] = {1, 2, 3, 4};

  int scaled(int *&pointer) {
    int result = 0;
#pragma omp target teams num_teams(1) shared(scale) map(result, pointer[0 : 1])
#pragma omp parallel num_threads(1) firstprivate(pointer)
    result = scale * cells[3] + *pointer;
    return result;
  }
};

#pragma omp declare target
int total = 1;
#pragma omp end declare target

template <int count> static void addToTotal() {
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int i = 0; i < count; ++i)
    total += 2;
#pragma omp target update from(total)
}

int main() {
  requireDevice();
  Counter counter;
  counter.inMemberTemplate<9>();
  CHECK_EQ(counter.last, 8);
  counter.inGenericLambda();
  CHECK_EQ(counter.last, 69);

  Path path;
  Point grid[2][2] = {};
  path.fill(grid);
  CHECK_EQ(path.points[2].y, -8);
  CHECK_EQ(grid[1][1].x, 8);

  int five = 5, *pointer = &five;
  CHECK_EQ(Table<char>().scaled(pointer), 17);

  addToTotal<300>();
  addToTotal<5>();
  CHECK_EQ(total, 611);
}
