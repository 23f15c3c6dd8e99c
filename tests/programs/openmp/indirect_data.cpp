// A region reaches mapped data through virtual bases, references, other pointers, and its end.
// flags: -O2 -Wno-openmp-mapping
#include "on_device.h"

#include <cstdint>
#include <numeric>

struct Common {
  int shared = 3;
  int *data = nullptr;
};
struct Left : virtual Common {
  int left = 4;
  void addLeft() {
#pragma omp target map(to : left) map(always, tofrom : shared)
    shared += left;
  }
};
struct Right : virtual Common {
  int right[20] = {};
};
struct Both : Left, Right {};

static void virtualBases() {
  Left one;
#pragma omp target map(one.shared, one.left)
  one.shared = one.left;
  CHECK_EQ(one.shared, 4);
  one.addLeft();
  CHECK_EQ(one.shared, 8);

  Both both;
  Left *part = &both;
#pragma omp target map(from : part->shared)
  part->shared = 7;
  CHECK_EQ(both.shared, 7);
#pragma omp target enter data map(to : both.shared)
#pragma omp target
  ++both.shared;
#pragma omp target exit data map(from : both.shared)
  CHECK(both.shared == 8 && !omp_target_is_present(&both, omp_get_default_device()));

  int values[2] = {};
  one.data = values;
#pragma omp target map(one.left, one.data[ : 2])
  one.data[1] = one.left;
  CHECK(values[1] == 4 && one.data == values);
}

struct Grid {
  int size = 4;
  int *cells;
};

struct Solver {
  int amount = 1;
  Grid &grid;
  Grid own;
  Grid *other = &own;

  void step() {
#pragma omp target teams distribute parallel for map(grid.cells[ : 4])
    for (int i = 0; i < 4; ++i)
      ++grid.cells[i];
#pragma omp target teams distribute parallel for map(grid.cells[ : grid.size])
    for (int i = 0; i < grid.size; ++i)
      grid.cells[i] += amount;
#pragma omp target map(to : grid.size) map(grid.cells[ : 4])
    grid.cells[3] += grid.size;
#pragma omp target map(own.cells[ : 4])
    own.cells[0] = own.size + amount;
#pragma omp target map(other->cells[ : 4])
    other->cells[1] = amount;
#pragma omp target map(to : this[ : 1]) map(grid.cells[ : 4])
    grid.cells[3] += amount++;
  }
};

static void referenceMembers() {
  int cells[4] = {}, others[4] = {};
  Grid grid = {.cells = cells};
  Solver solver = {.grid = grid, .own = {.cells = others}}, *pointer = &solver;
  solver.step();
  CHECK(cells[0] == 2 && cells[3] == 7 && others[0] == 5 && others[1] == 1 && solver.amount == 1);
#pragma omp target map(solver.grid.cells[ : 4])
  solver.grid.cells[1] = solver.grid.size + solver.amount;
#pragma omp target map(pointer->grid.cells[ : 4])
  pointer->grid.cells[2] = pointer->grid.size;
#pragma omp target map(*solver.grid.cells)
  *solver.grid.cells = 9;
  CHECK(cells[0] == 9 && cells[1] == 5 && cells[2] == 4 && grid.cells == cells &&
        &solver.grid == &grid);
}

static void pointersToPointers() {
  int first[2] = {}, second[2] = {}, *table[3] = {first, nullptr, second}, **rows = table;
#pragma omp target map(rows[0][0])
  rows[0][0] = 1;
#pragma omp target map(**rows)
  ++**rows;
#pragma omp target map(rows[0][ : 2], rows[2][ : 2])
  rows[2][1] = rows[0][0];
  CHECK(first[0] == 2 && second[1] == 2 && table[0] == first && table[2] == second);
}

static void endPointers() {
  int values[20] = {}, *begin = values, *end = values + 10, sum = 0;
#pragma omp target teams distribute parallel for map(begin[ : 10])
  for (int *each = begin; each < end; ++each)
    *each = 2;
  CHECK(values[9] == 2 && values[10] == 0);
  std::uintptr_t kept = 0;
#pragma omp target data map(values[ : 10])
  {
#pragma omp target map(from : sum)
    sum = std::accumulate(begin, end, end[-1]);
    // Here it may be meant for what follows, which is not mapped.
#pragma omp target map(from : kept)
    kept = reinterpret_cast<std::uintptr_t>(end);
  }
  CHECK(sum == 22 && kept == reinterpret_cast<std::uintptr_t>(end));
}

int main() {
  requireDevice();
  virtualBases();
  referenceMembers();
  pointersToPointers();
  endPointers();
}
