// A `loop` that binds to teams runs each iteration once, whatever is inside it, and can reduce.
#include "on_device.h"

// clang-tidy is Clang without our mends, which refuses this program.
#ifndef __clang_analyzer__

constexpr int rows = 70, columns = 5;
static int grid[rows][columns];

static void checkAllAre(int expected) {
  for (const auto &row : grid)
    for (int cell : row)
      CHECK_EQ(cell, expected);
}

static void addToRow(int *row) {
#pragma omp loop bind(parallel)
  for (int c = 0; c < columns; ++c)
    ++row[c];
}

static void addToAll(int (*cells)[columns]) {
#pragma omp loop bind(teams) collapse(2)
  for (int r = 0; r < rows; ++r)
    for (int c = 0; c < columns; ++c)
      ++cells[r][c];
}

static void nest(bool onDevice, int before) {
#pragma omp target teams loop map(grid)
  for (int r = 0; r < rows; ++r) {
    addToRow(grid[r]);
    if (r % 2)
      continue;
  }
#pragma omp target teams map(grid) num_teams(2) if (onDevice)
  {
#pragma omp loop
    for (int r = 0; r < rows; ++r)
#pragma omp loop bind(parallel)
      for (int c = 0; c < columns; ++c)
        ++grid[r][c];
  }
#pragma omp target map(grid) if (onDevice)
#pragma omp teams loop
  for (int r = 0; r < rows; ++r)
#pragma omp loop
    for (int c = 0; c < columns; ++c)
      ++grid[r][c];
#pragma omp target teams map(grid) num_teams(2) if (onDevice)
#pragma omp loop
  for (int r = 0; r < rows; ++r)
#pragma omp parallel for num_threads(2)
    for (int c = 0; c < columns; ++c)
      ++grid[r][c];
#pragma omp target teams map(grid) num_teams(2) if (onDevice)
  addToAll(grid);
  checkAllAre(before + 5);
}

static int one() { return 1; }

template <typename T> void reduce(bool onDevice) {
  T sum = 1, most = 0, counts[2] = {}, *bins = counts, own = 0;
#pragma omp target teams num_teams(2) map(sum, most, bins[0 : 2]) if (onDevice)
  {
#pragma omp loop reduction(+ : sum, bins[0 : 2]) reduction(max : most)
    for (int i = 0; i < 500; ++i) {
      sum += 2;
      ++bins[i % 2];
      most = most < i ? i : most;
    }
#pragma omp loop reduction(+ : sum)
    for (int i = 0; i < 500; ++i)
      sum += one();
  }
  CHECK(sum == 1501 && most == 499 && counts[1] == 250);
#pragma omp target teams num_teams(2) reduction(+ : sum) if (onDevice)
#pragma omp loop reduction(+ : sum)
  for (int i = 0; i < 500; ++i)
    sum += 1;
#pragma omp target teams num_teams(1) firstprivate(own) map(most) if (onDevice)
  {
#pragma omp loop reduction(+ : own)
    for (int i = 0; i < 500; ++i)
      own += 1;
    most = own;
  }
  CHECK(most == 500 && own == 0);
#pragma omp target map(sum) if (onDevice)
#pragma omp teams loop reduction(+ : sum)
  for (int i = 0; i < 500; ++i)
    sum += one();
  CHECK_EQ(sum, 2501);
}

int main() {
  requireDevice();
  nest(true, 0);
  nest(false, 5);
  reduce<long>(true);
  reduce<long>(false);
}

#endif
