// Global, static and linked variables, and scalars of odd sizes, work in the clauses of a region.
// flags: -O0
// flags: -O2
#include "on_device.h"

int flag, last, sum, start = 4;
float cells[4];
#pragma omp declare target link(flag, last, sum, start, cells)

static long sums[3], scratch;

#pragma omp declare target
int resident = 1;
static int readFlag(void) { return flag; }
#pragma omp end declare target

static void linkedVariables(void) {
  int seen = 0;
#pragma omp target teams num_teams(1) shared(flag) map(seen)
  {
    flag = 5;
    seen = readFlag();
  }
  CHECK_EQ(flag, 5);
  CHECK_EQ(seen, 5);

#pragma omp target teams distribute lastprivate(last) firstprivate(start)
  for (int i = 0; i < 8; ++i)
    last = start + i;
  CHECK_EQ(last, 11);

#pragma omp target
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 8; ++i)
    sum += i;
  CHECK_EQ(sum, 28);

#pragma omp target teams distribute parallel for reduction(+ : cells[2 : 2])
  for (int i = 0; i < 8; ++i)
    cells[3] += 1;
  CHECK_EQ(cells[3], 8);

#pragma omp target parallel num_threads(1) shared(cells)
  cells[0] += 1;
  CHECK_EQ(cells[0], 1);
}

static void sections(void) {
  static int counts[4] = {1, 1, 1, 1};
#pragma omp target teams distribute parallel for reduction(+ : sums[0 : 3], counts[1 : 2])
  for (int i = 0; i < 300; ++i) {
    sums[i % 3] += 1;
    counts[2] += 2;
  }
  CHECK_EQ(sums[2], 100);
  CHECK_EQ(counts[2], 601);
}

static void privateGlobal(void) {
  long results[2][5];
#pragma omp target teams distribute parallel for private(scratch) map(from : results)
  for (int i = 0; i < 5; ++i) {
    scratch = i;
#pragma omp simd reduction(+ : scratch)
    for (int j = 0; j < 4; ++j)
      scratch += 2;
    results[0][i] = scratch;
#pragma omp simd linear(scratch)
    for (int j = 0; j < 4; ++j)
      ++scratch;
    results[1][i] = scratch;
  }
  CHECK_EQ(results[0][3], 11);
  CHECK_EQ(results[1][3], 15);
}

static void copyOfDeclared(void) {
  int seen[3][4];
#pragma omp target teams distribute private(resident) map(from : seen)
  for (int i = 0; i < 3; ++i) {
    resident = 10 + i;
#pragma omp parallel for
    for (int j = 0; j < 4; ++j)
      seen[i][j] = resident;
  }
  CHECK_EQ(seen[2][3], 12);
}

static void smallComplex(void) {
  float _Complex z = __builtin_complex(2.0f, 3.0f);
  float parts[2][5];
#pragma omp target teams distribute map(from : parts)
  for (int i = 0; i < 2; ++i)
#pragma omp parallel for firstprivate(z)
    for (int j = 0; j < 5; ++j)
      parts[i][j] = i ? __imag__ z : __real__ z;
  CHECK_EQ(parts[0][4], 2);
  CHECK_EQ(parts[1][4], 3);
}

static void sharedItems(void) {
  __int128 wide = 1;
  int table[2] = {1, 1};
#pragma omp target teams num_teams(1) shared(wide, table, resident) defaultmap(to : aggregate)
  wide = table[1] = ++resident;
#pragma omp target update from(resident)
  CHECK_EQ(wide, 1);
  CHECK_EQ(table[1], 1);
  CHECK_EQ(resident, 2);
}

static int counted = 1, *pointer;

#pragma omp declare target
int latest, tallies[2] = {1, 1};
#pragma omp end declare target

static void inTasks(void) {
  int cell = 0;
  pointer = &cell;
#pragma omp target parallel num_threads(4) map(counted, pointer[0 : 1])
  {
#pragma omp task shared(counted)
#pragma omp atomic
    counted += 2;
#pragma omp task
    __atomic_fetch_add(pointer, 1, __ATOMIC_RELAXED);
  }
  CHECK_EQ(counted, 9);
  CHECK_EQ(cell, 4);
}

static void inInnerConstructs(void) {
  int sums[3];
#pragma omp target parallel map(sums)
#pragma omp loop private(counted)
  for (int i = 0; i < 3; ++i) {
    counted = i;
#pragma omp loop bind(thread) reduction(+ : counted)
    for (int j = 0; j < 4; ++j)
      counted += j;
    sums[i] = counted;
  }
  CHECK_EQ(sums[2], 8);

#pragma omp target teams num_teams(2)
#pragma omp distribute parallel for lastprivate(latest, last)
  for (int i = 0; i < 70; ++i)
    latest = last = i;
#pragma omp target teams distribute parallel for reduction(* : tallies[1 : 1]) num_teams(2)
  for (int i = 0; i < 2; ++i) {
#pragma omp atomic
    tallies[1] += 2;
  }
#pragma omp target
#pragma omp teams distribute parallel for simd reduction(+ : tallies[0 : 1]) num_teams(2)
  for (int i = 0; i < 300; ++i)
    tallies[0] += 2;
#pragma omp target update from(latest, tallies)
  CHECK_EQ(tallies[0], 601);
  CHECK_EQ(latest, 69);
  CHECK_EQ(last, 69);
  CHECK_EQ(tallies[1], 9);
}

static void orphanedLoops(void) {
#pragma omp for lastprivate(latest)
  for (int i = 0; i < 5; ++i)
#pragma omp simd lastprivate(latest)
    for (int j = 0; j < 3; ++j)
      latest = 10 * i + j;
}

static void inOrphans(void) {
#pragma omp target parallel num_threads(3)
  orphanedLoops();
#pragma omp target update from(latest)
  CHECK_EQ(latest, 42);
}

static void sharedHolder(void) {
  int cell = 0;
  struct {
    int before, *cells;
  } holder = {0, &cell};
#pragma omp target parallel num_threads(1) shared(holder) map(holder.cells[0 : 1])                 \
    defaultmap(firstprivate : aggregate)
  holder.cells[0] = 3;
  CHECK_EQ(cell, 3);
}

int main(void) {
  requireDevice();
  linkedVariables();
  sections();
  privateGlobal();
  copyOfDeclared();
  smallComplex();
  sharedItems();
  inTasks();
  inInnerConstructs();
  inOrphans();
  sharedHolder();
}
