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

Point lastOfAll[2];
#pragma omp declare target link(lastOfAll)

template <int count> static void assignInTeams() {
#pragma omp target teams num_teams(2) map(lastOfAll)
#pragma omp distribute parallel for lastprivate(lastOfAll)
  for (int i = 0; i < count; ++i)
    lastOfAll[0] = lastOfAll[1] = {i, i};
}

struct Resident {
  int value = 1, steps = 0;

  void inGenericLambda() {
// clang-tidy crashes on these too.
#ifndef __clang_analyzer__
    [&](auto) {
#pragma omp target data map(value) use_device_addr(value)
#pragma omp target has_device_addr(value)
#pragma omp parallel for shared(value) num_threads(1)
      for (int i = 0; i < 3; ++i) {
#pragma omp task firstprivate(value)
        value = 0;
#pragma omp simd reduction(+ : value)
        for (int j = 0; j < 2; ++j)
          value += 2;
      }
#pragma omp target parallel map(steps) num_threads(3)
#pragma omp for linear(steps : 3)
      for (int i = 0; i < 5; ++i)
        steps += 3;
    }(0);
#endif
  }
};

struct Broadcast {
  struct Cell {
    int value = 0;
    void operator=(const Cell &other) { value = other.value; }
  };

  Cell cells[3];
  int named = 1;
  double scale = 2;

  int run() {
    int sum[1] = {0};
#pragma omp target data map(sum) use_device_addr(sum)
#pragma omp target parallel num_threads(4) has_device_addr(sum) shared(scale) private(cells)
    {
#pragma omp single copyprivate(cells)
      cells[2].value = 5;
#pragma omp atomic
      sum[0] += int(cells[2].value * scale) + named;
    }
    return sum[0];
  }
};

struct Deep {
  int named = 0;
  long start = 2, counter = 1, last = 0, sum = 0;

  void run() {
#pragma omp target
#pragma omp parallel num_threads(1)
#pragma omp for firstprivate(start) linear(counter) lastprivate(last) reduction(+ : sum)
    for (int i = 0; i < 4; ++i)
      sum += named = int(last = start * counter++);
  }
};

template <typename T> struct Sums {
  T cells[3] = {1, 2, 3};

  T ofCopy() {
    T result = 0;
// clang-tidy crashes here too.
#ifndef __clang_analyzer__
#pragma omp target teams num_teams(1) firstprivate(cells) map(result)
    {
#pragma omp parallel for reduction(+ : cells[1 : 2])
      for (int i = 0; i < 5; ++i)
        cells[2] += i;
#pragma omp parallel num_threads(1)
#pragma omp taskgroup task_reduction(+ : cells[2 : 1])
#pragma omp task in_reduction(+ : cells[2 : 1])
      cells[2] += 100;
      result = cells[2];
    }
#endif
    return result + cells[2];
  }

  T named = 1, scale = 4;

  T scanned() {
    struct {
      T prefixes[3];
    } local = {};
#ifndef __clang_analyzer__
#pragma omp target parallel num_threads(1) map(local.prefixes) shared(scale)
#pragma omp simd reduction(inscan, + : cells[0 : 1])
    for (int i = 0; i < 3; ++i) {
      cells[0] += named * scale;
#pragma omp scan inclusive(cells[0 : 1])
      local.prefixes[i] = cells[0];
    }
#endif
    return local.prefixes[1];
  }

  void inNestedConstructs() {
#ifndef __clang_analyzer__
#pragma omp target teams distribute reduction(+ : cells[1 : 2]) num_teams(1)
    for (int i = 0; i < 3; ++i) {
#pragma omp parallel for reduction(+ : cells[1 : 1])
      for (int j = 0; j < 5; ++j)
        cells[1] += j;
#pragma omp atomic
      cells[2] += i == 0;
#pragma omp parallel num_threads(1)
      cells[2] *= 2;
    }
#endif
  }
};

static void inOrphans(const int &step, int &last) {
#ifndef __clang_analyzer__
#pragma omp distribute firstprivate(step) lastprivate(last)
#endif
  for (int i = 0; i < 5; ++i)
    last = i * step;
#ifndef __clang_analyzer__
#pragma omp distribute parallel for firstprivate(step)
#endif
  for (int i = 0; i < 5; ++i)
    if (step != 3)
      __builtin_trap();
}

static int lowBitsOf(const void *address) {
  const volatile auto number = reinterpret_cast<unsigned long>(address);
  return int(number % 64);
}

struct Mixed {
  char bytes[80];
  alignas(64) int strict;

  void checkAlignment() {
    int direct = -1, present = -1;
#pragma omp target map(bytes[20 : 4], strict, direct)
    direct = lowBitsOf(&strict);
#pragma omp target data map(bytes[36 : 4], strict)
#pragma omp target map(present)
    present = lowBitsOf(&strict);
    CHECK(direct == 0 && present == 0);
  }
};

/// Whatever the order of the items, one that needs alignment follows one of an odd size.
static void firstprivateItems(__int128 &wide) {
  struct alignas(64) Strict {
    long value;
  };
  alignas(16) unsigned char odd[13] = {1}, odder[7] = {2};
  struct alignas(16) {
    long before = 0, values[1] = {3};
  } holder;
  long (&values)[1] = holder.values;
  const Strict strict = {odd[0] + 3};
  long sum = 0;
#pragma omp target firstprivate(odd, values, odder, strict, wide) map(sum)
  {
    sum = odd[0];
    sum += values[0];
    sum += odder[0];
    sum += strict.value + lowBitsOf(&strict);
#pragma omp parallel num_threads(1) firstprivate(wide)
    sum += long(wide >> 64);
  }
  CHECK_EQ(sum, 15);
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

  assignInTeams<300>();
  CHECK_EQ(lastOfAll[1].x, 299);

  Resident resident;
  resident.inGenericLambda();
  CHECK(resident.value == 13 && resident.steps == 15);
  CHECK_EQ(Broadcast().run(), 44);
  Deep deep;
  deep.run();
  CHECK(deep.counter == 5 && deep.last == 8 && deep.sum == 20);
  Sums<long> sums;
  CHECK_EQ(sums.ofCopy(), 113 + 3);
  CHECK_EQ(sums.scanned(), 9);
  sums.inNestedConstructs();
  CHECK(sums.cells[1] == 32 && sums.cells[2] == 3 + 8);
  int step = 3, last = 0;
#pragma omp target teams num_teams(2) map(step, last)
  inOrphans(step, last);
  CHECK_EQ(last, 12);
  Mixed().checkAlignment();
  __int128 wide = __int128{5} << 64;
  firstprivateItems(wide);
}
