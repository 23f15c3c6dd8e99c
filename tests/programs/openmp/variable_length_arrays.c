// Device code takes pointers to arrays of variable length, and declares such arrays.
// flags: -O2
// flags: -O0
#include "on_device.h"

static void twice(int rows, int columns, double grid[rows][columns]) {
#pragma omp target teams distribute map(grid[0 : rows])
  for (int r = 0; r < rows; ++r) {
    double (*row)[columns] = grid + r;
#pragma omp parallel for
    for (int c = 0; c < columns; ++c)
      grid[r][c] += (*row)[c];
  }
}

static int sumBelow(int n) {
  int values[n], sum = 0;
  for (int i = 0; i < n; ++i)
    values[i] = i;
  for (int i = 0; i < n; ++i)
    sum += values[n - 1 - i];
  return sum;
}

int main(void) {
  requireDevice();
  double grid[5][9] = {[4][8] = 21};
  twice(5, 9, grid);
  CHECK_EQ(grid[4][8], 42);

  int sums[12];
#pragma omp target teams distribute parallel for map(from : sums)
  for (int i = 0; i < 12; ++i)
    sums[i] = sumBelow(i + 1);
  CHECK_EQ(sums[11], 66);

#pragma omp target teams distribute num_teams(2) map(from : sums)
  for (int i = 0; i < 12; ++i) {
    int shared[i + 1][2];
#pragma omp parallel for
    for (int j = 0; j <= i; ++j)
      shared[j][1] = j;
    sums[i] = sizeof shared;
    for (int j = 0; j <= i; ++j)
      sums[i] += shared[j][1];
  }
  CHECK_EQ(sums[11], 96 + 66);
}
