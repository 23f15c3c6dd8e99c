// `dispatch` calls the variant that asks for it, as its clauses say.
// flags: -O0 -g
// flags: -O2
#include "on_device.h"

static int dispatched(int value) { return value + 100; }
#pragma omp declare variant(dispatched) match(construct = {dispatch})
static int plain(int value) { return value + 1; }

static int anywhere() { return 2; }
static int inDispatch() { return 3; }
#pragma omp declare variant(anywhere) match(implementation = {vendor(llvm)})
#pragma omp declare variant(inDispatch)                                                            \
    match(construct = {dispatch}, implementation = {vendor(llvm)})
static int layered() { return 1; }

template <typename T> static void clausesChoose(T noVariants, bool noContext, int expected) {
  long result = 0;
#ifdef __OPENCUDA__ // Clang by itself, and so clang-tidy, refuses this.
#pragma omp dispatch novariants(noVariants > 0) nocontext(noContext)
#endif
  result = layered();
  CHECK_EQ(result, expected);
}

static void onlyTheOuterCallChanges() {
  int result = 0;
#pragma omp dispatch
  result = plain(plain(0));
  CHECK_EQ(result, 101);
  int results[4] = {};
#pragma omp target parallel for map(results)
  for (int i = 0; i < 4; ++i) {
#pragma omp dispatch novariants(i % 2)
    results[i] = plain(i);
  }
  for (int i = 0; i < 4; ++i)
    CHECK_EQ(results[i], i + (i % 2 ? 1 : 100));
}

struct Counter {
  void addMore(int step) { count += 10 * step; }
#pragma omp declare variant(addMore) match(construct = {dispatch})
  void add(int step) { count += step; }
  void addBothWays() {
    add(1);
#pragma omp dispatch nowait
    add(2);
  }
  int count = 0;
};

static void fillOnDevice(int *cell, int value) {
#pragma omp target is_device_ptr(cell)
  *cell = value;
}
#pragma omp declare variant(fillOnDevice) match(construct = {dispatch})                            \
    adjust_args(need_device_ptr : cell)
static void fill(int *cell, int value) { *cell = -value; }

static void pointersAreTranslated() {
  int cells[2] = {};
#pragma omp target data map(cells)
  {
#pragma omp dispatch
    fill(cells, 1);
    int *second = static_cast<int *>(omp_get_mapped_ptr(cells + 1, omp_get_default_device()));
#pragma omp dispatch is_device_ptr(second)
    fill(second, 2);
  }
  CHECK_EQ(cells[0], 1);
  CHECK_EQ(cells[1], 2);
}

static void deviceIsTheDefaultMeanwhile() {
  const int before = omp_get_default_device();
  int during = before;
#pragma omp dispatch device(omp_get_initial_device())
  during = omp_get_default_device();
  CHECK_EQ(during, omp_get_initial_device());
  CHECK_EQ(omp_get_default_device(), before);
}

static void dependencesComeFirst() {
  int input = 0;
  int result = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp target nowait map(input) depend(out : input)
    input = 5;
#pragma omp dispatch depend(in : input)
    result = plain(input);
  }
  CHECK_EQ(result, 105);
}

int main() {
  requireDevice();
  clausesChoose(1, false, 1);
  clausesChoose(0.0, true, 2);
  clausesChoose(0, false, 3);
  onlyTheOuterCallChanges();
  Counter counter;
  counter.addBothWays();
  CHECK_EQ(counter.count, 21);
  pointersAreTranslated();
  deviceIsTheDefaultMeanwhile();
  dependencesComeFirst();
}
