// Constants are mapped `tofrom` by default, and nothing is copied back into read-only memory.
// flags: -O0
// flags: -O2
#include "check.h"

#include <sys/mman.h>

static const int weights[3] = {1, 2, 3};

struct Table {
  int at(int index) const {
    int value = 0;
#pragma omp target map(from : value)
    value = values[index];
    return value;
  }
  int values[2];
};

struct View {
  const int *items;
  int index;
};

template <typename Element> static Element read(const Element *items, int index) {
  Element value = 0;
#pragma omp target data map(items[0 : index + 1])
#pragma omp target map(from : value)
  value = items[index];
  return value;
}

int main(int argc, char **) {
  static constexpr Table table = {{4, 5}};
  static const View view = {weights, 2};
  int sum = 0;
#pragma omp target map(sum)
  sum = weights[argc] + table.values[argc];
  CHECK_EQ(sum, 7);
#pragma omp target map(view, view.items[0 : 3]) map(from : sum)
  sum = view.items[view.index];
  CHECK_EQ(sum, 3);
  CHECK_EQ(table.at(argc), 5);
  CHECK_EQ(read(weights, 2), 3);
  CHECK_EQ(read("text", 1), 'e');

  void *page = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK_EQ(read(static_cast<const int *>(page), 100), 0);

  static const struct {
    mutable int count = 0;
  } counter;
#pragma omp target
  ++counter.count;
  CHECK_EQ(counter.count, 1);
}
