// A strided update moves exactly the elements of its section, whatever its bounds are.
#include "check.h"

#include <omp.h>

enum { rows = 7, columns = 12 };
static int grid[rows][columns];

struct Range {
  int first, count, step;
};

static int holds(struct Range range, int index) {
  const int distance = index - range.first;
  return distance >= 0 && distance % range.step == 0 && distance / range.step < range.count;
}

// Checks which elements came from the device, and clears them again.
static void checkUpdated(struct Range rowRange, struct Range columnRange) {
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const int inside = holds(rowRange, row) && holds(columnRange, column);
      CHECK_EQ(grid[row][column], inside ? 1 + row * columns + column : 0);
      grid[row][column] = 0;
    }
  }
}

int main(void) {
  volatile int three = 3;
  const int n = three;
#pragma omp target enter data map(alloc : grid)
#pragma omp target
  for (int i = 0; i < rows * columns; ++i)
    grid[i / columns][i % columns] = omp_is_initial_device() ? -1 : 1 + i;

#pragma omp target update from(grid[1 : 3 : 2][2 : n : n])
  checkUpdated((struct Range){1, 3, 2}, (struct Range){2, 3, 3});
#pragma omp target update from(grid[2 : n][1 : 4])
  checkUpdated((struct Range){2, 3, 1}, (struct Range){1, 4, 1});
#pragma omp target update from(grid[0 : 2][0 : 6 : 2])
  checkUpdated((struct Range){0, 2, 1}, (struct Range){0, 6, 2});
#pragma omp target update from(grid[0 : n : n][5])
  checkUpdated((struct Range){0, 3, 3}, (struct Range){5, 1, 1});
#pragma omp target update from(grid[1 : n - 1 : 3])
  checkUpdated((struct Range){1, 2, 3}, (struct Range){0, columns, 1});

  struct {
    int *items;
  } view = {grid[4]};
#pragma omp target update from(view.items[1 : n : 4])
  checkUpdated((struct Range){4, 1, 1}, (struct Range){1, 3, 4});
#pragma omp target exit data map(delete : grid)
}
