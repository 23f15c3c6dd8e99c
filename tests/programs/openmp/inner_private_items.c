// Items work in constructs deep inside a region, and the checker finds no fault with them.
// flags: -O0
// flags: -O2
#include "on_device.h"

#pragma omp declare target
long scratch, product = 1;
#pragma omp end declare target

static void privateGlobal(void) {
  long inLoop = 0, inSingle = 0, inTask = 0;
#pragma omp target parallel num_threads(2) map(inLoop, inSingle, inTask)
  {
#pragma omp for private(scratch)
    for (int i = 0; i < 1; ++i) {
      scratch = 1;
#pragma omp simd reduction(+ : scratch)
      for (int j = 0; j < 4; ++j)
        scratch += 2;
      inLoop = scratch;
    }
#pragma omp single private(scratch)
    {
#pragma omp simd lastprivate(scratch)
      for (int j = 0; j < 4; ++j)
        scratch = j;
      inSingle = scratch;
    }
#pragma omp single
#pragma omp task private(scratch)
    {
      scratch = 2;
#pragma omp simd reduction(+ : scratch)
      for (int j = 0; j < 4; ++j)
        scratch += j;
      inTask = scratch;
    }
  }
#pragma omp target update from(scratch)
  CHECK_EQ(inLoop, 9);
  CHECK_EQ(inSingle, 3);
  CHECK_EQ(inTask, 8);
  CHECK_EQ(scratch, 0);
}

static void globalReducedByTeams(void) {
// clang-tidy has no mends, and refuses these reductions.
#ifndef __clang_analyzer__
#pragma omp target teams num_teams(2)
#pragma omp loop reduction(* : product)
  for (int i = 0; i < 4; ++i)
    product *= 2;
#pragma omp target
#pragma omp teams num_teams(3)
#pragma omp loop reduction(+ : product)
  for (int i = 0; i < 500; ++i)
    product += 1;
#pragma omp target update from(product)
  CHECK_EQ(product, 516);
#endif
}

static void variableLength(int length) {
  int cells[length], sizes[2] = {0};
#pragma omp target teams distribute num_teams(1) map(cells, sizes) shared(cells)
  for (int i = 0; i < 2; ++i)
#pragma omp parallel num_threads(1)
#pragma omp simd private(cells)
    for (int j = 0; j < 1; ++j) {
      cells[length - 1] = (int)sizeof cells;
      sizes[i] = cells[length - 1];
    }
  CHECK_EQ(sizes[1], length * sizeof(int));
}

static void bytesOfTeam(void) {
  int last = 0;
#pragma omp target teams num_teams(1) map(last)
  {
    unsigned char counts[6] = {0};
#pragma omp parallel for num_threads(32)
    for (int i = 0; i < 40; ++i) {
#pragma omp atomic
      counts[5] += 1;
    }
    last = counts[5];
  }
  CHECK_EQ(last, 40);
}

static void wideElementsKeptInRegisters(void) {
  __int128 cells[6] = {0};
#pragma omp target teams num_teams(4) map(cells)
#pragma omp distribute
  for (int i = 0; i < 4; ++i)
#pragma omp simd
    for (int j = 0; j < 3; ++j)
      for (int e = 0; e < 6; ++e)
        if ((i * 3 + j + 7 * e) % 12 == 0)
          cells[e] = ((int)cells[e] & 0xffffff) + e + 1;
  CHECK_EQ((int)cells[5], 6);
}

int main(void) {
  requireDevice();
  privateGlobal();
  globalReducedByTeams();
  variableLength(3);
  bytesOfTeam();
  wideElementsKeptInRegisters();
}
