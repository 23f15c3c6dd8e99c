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

static void runTimeShapes(int n) {
#pragma omp target update from(grid[0 : n][0 : n])
  checkUpdated((struct Range){0, 3, 1}, (struct Range){0, 3, 1});
#pragma omp target update from(grid[1 : 2 : n][n : /*to the end*/ : n + 1])
  checkUpdated((struct Range){1, 2, 3}, (struct Range){3, 3, 4});
#pragma omp target update from(grid[n][1 : n : 2])
  checkUpdated((struct Range){3, 1, 1}, (struct Range){1, 3, 2});
#pragma omp target update from(grid[2 : n][ : ])
  checkUpdated((struct Range){2, 3, 1}, (struct Range){0, columns, 1});
#pragma omp target update from(grid[0 : n - 3][0 : n])
  checkUpdated((struct Range){0, 0, 1}, (struct Range){0, 0, 1});
#ifdef __OPENCUDA__ // Clang by itself, and so clang-tidy, refuses this.
#pragma omp target update from(grid[n + 1 : ])
  checkUpdated((struct Range){4, 3, 1}, (struct Range){0, columns, 1});
#pragma omp target update from(grid[1][2 : /*to the end*/ : n])
  checkUpdated((struct Range){1, 1, 1}, (struct Range){2, 4, 3});
#endif

  int *row = grid[2], *same = row, *last = row + 8, *pointers[] = {grid[0], grid[5]};
  const unsigned char step = n;
#pragma omp target update from((row + 1)[0 : 4 : step])
  checkUpdated((struct Range){2, 1, 1}, (struct Range){1, 4, 3});
#pragma omp target update from(pointers[1 : 1][2 : 2 : n])
  checkUpdated((struct Range){5, 1, 1}, (struct Range){2, 2, 3});
#pragma omp target update from(row[0 : 1 : 4], same[4], grid[2][2 : 3 : 4]) from(([1])last)
  checkUpdated((struct Range){2, 1, 1}, (struct Range){0, 6, 2});
}

static void throughParameters(int height, int width, int table[height][width], int n) {
#pragma omp target update from(table[1 : n : 2][2 : /*to the end*/ : n])
  checkUpdated((struct Range){1, 3, 2}, (struct Range){2, 4, 3});
#pragma omp parallel for num_threads(2)
  for (int first = 0; first < 2; ++first) {
#pragma omp target update from(table[first : 2 : 2][1 : n])
  }
  checkUpdated((struct Range){0, 4, 1}, (struct Range){1, 3, 1});
}

// The shape is that of the moment when the directive is met.
static void deferred(int n) {
#pragma omp target update from(grid[0 : n : 2][1 : n : n]) nowait depend(out : grid)
  n = 1;
#pragma omp taskwait
  checkUpdated((struct Range){0, 3, 2}, (struct Range){1, 3, 3});
}

static void iterated(int n) {
  int *other = grid[6];
#pragma omp target update from(iterator(int i = 0 : n, j = 8 : 0 : -4) : grid[2 * i][j])
  checkUpdated((struct Range){0, 3, 2}, (struct Range){4, 2, 4});
#pragma omp target update from(iterator(int i = n : 6) : grid[i][0 : 2 : n])                       \
    from(other[0 : 2 : 3]) if (n > 0) device(n - 3) nowait
#pragma omp taskwait
  checkUpdated((struct Range){3, 4, 1}, (struct Range){0, 2, 3});
#pragma omp target update from(iterator(int i = n : 0) : grid[i])
  checkUpdated((struct Range){0, 0, 1}, (struct Range){0, 0, 1});
}

static void insideStructures(int n) {
  struct {
    char tag;
    short cube[4][5][6];
  } boxes[2] = {0};
  short *cells = boxes[1].cube[0][0];
#pragma omp target data map(boxes)
  {
    for (int i = 0; i < 120; ++i)
      cells[i] = 1;
#pragma omp target update to(present : boxes[1].cube[1 : 2 : 2][n][ : n : 2])
  }
  for (int i = 0; i < 120; ++i)
    CHECK_EQ(cells[i], i / 30 % 2 == 1 && i / 6 % 5 == 3 && i % 2 == 0);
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

  runTimeShapes(n);
  throughParameters(rows, columns, grid, n);
  deferred(n);
  iterated(n);
#pragma omp target exit data map(delete : grid)
  insideStructures(n);
}
