// A region whose clauses list some members of a structure can use the others.
// flags: -O2
// flags: -O0 -g
#include "on_device.h"

#include <cstdint>
#include <cstdlib>

struct Range {
  int low = 1, high = 2;
};

struct Tagged {
  long tag = 9;
};

template <typename T> struct Grid : Tagged, Range {
  int n = 4;
  T *u = nullptr;
  T h = 2;
  Range range;
  int row[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  unsigned bits : 3;
  int result = 0;

  int sum() const { return n + range.high + int(tag); }

  void inMethods() {
#pragma omp target map(range.low)
    range.low += range.high;
    CHECK_EQ(range.low, 3);
#pragma omp target map(to : n)
    {
      result = sum();
      n = 0;
      bits = 6;
    }
    CHECK(result == 15 && n == 4 && bits == 6);
  }
};

using Plain = Grid<double>;

static double values[4];
static Plain global;

static Plain fresh() {
  for (int i = 0; i < 4; ++i)
    values[i] = i + 1;
  Plain g{};
  g.u = values;
  g.bits = 5;
  return g;
}

static void scale(Plain *g) {
  g->result = g->sum();
  g->u[3] *= g->h;
}

template <typename G> void throughReference(G &g) {
#pragma omp target teams distribute parallel for map(g.u[ : 4])
  for (int i = 0; i < g.n; ++i)
    g.u[i] *= g.h;
  CHECK(values[3] == 8 && g.u == values);
}

static void inParameter(Plain g) {
#pragma omp target map(g.u[ : 4])
  scale(&g);
  CHECK(values[3] == 8 && g.result == 15 && g.u == values);
}

static void throughPointer(Plain *p) {
#pragma omp target map(p->u[ : 4]) nowait
  p->u[3] *= p->h + p->high;
#pragma omp taskwait
  CHECK_EQ(values[3], 16);
#pragma omp target map(p->u[ : 4])
  scale(p);
  CHECK(values[3] == 32 && p->result == 15);
#pragma omp target map(p->u[ : 4])
  p->result = p->row[7];
  CHECK(p->result == 8 && p->u == values);
}

static void itemsKeepTheirTypes() {
  Plain g = fresh();
#pragma omp target map(to : g.n, g.row[2 : 2]) map(alloc : g.range.low) map(from : g.result)
  {
    g.result = g.n + g.row[3] + g.range.high + g.bits;
    g.n = g.row[3] = g.range.low = 0;
    g.h = 7;
  }
  CHECK(g.result == 15 && g.n == 4 && g.row[3] == 4 && g.range.low == 1 && g.h == 7);
#pragma omp target map(from : g.result) defaultmap(to : aggregate)
  g.result = ++g.n;
  CHECK(g.result == 5 && g.n == 4);
  static const Range constant;
#pragma omp target map(to : constant.low) map(from : g.result)
  g.result = constant.low + constant.high;
  CHECK_EQ(g.result, 3);
}

static void usedIndirectly() {
  Plain g = fresh();
  const auto step = [&] { return g.h; };
#pragma omp target map(g.u[ : 4])
  g.u[0] = step();
  CHECK_EQ(values[0], 2);
#pragma omp target map(g.u[ : 4])
#pragma omp parallel num_threads(g.n)
#pragma omp masked
  g.u[0] = omp_get_num_threads();
  CHECK_EQ(values[0], 4);
}

static void nested(int i) {
  Plain all[3] = {fresh(), fresh(), fresh()};
  all[2].n = 6;
#pragma omp target map(to : all[i].n) map(all[2].result)
  all[2].result = all[i].n + all[i].row[1] + all[2].n;
  CHECK_EQ(all[2].result, 12);

  struct {
    int before;
    Plain *next;
    alignas(64) int aligned;
  } list = {3, all, 0};
#pragma omp target map(list.next->u[ : 4])
  {
    list.next->u[0] = list.next->h + list.before;
    list.aligned = 1 + reinterpret_cast<std::uintptr_t>(&list.aligned) % 64;
  }
  CHECK(values[0] == 5 && list.aligned == 1 && list.next == all);

  struct Packet {
    int n, data[];
  };
  auto *packet = static_cast<Packet *>(std::malloc(sizeof(Packet) + 4 * sizeof(int)));
  packet->n = 4;
#pragma omp target map(from : packet->data[2 : 2])
  packet->data[2] = packet->data[3] = packet->n;
  CHECK_EQ(packet->data[3], 4);
  std::free(packet);
}

static int sizeOf(const Plain &g) { return g.n; }

static void mappedEarlier() {
  Plain g = fresh();
  int seen = 0;
  const int device = omp_get_default_device();
#pragma omp target enter data map(to : g.n, g.u)
  g.n = 5;
#pragma omp target map(g.u[ : 4])
  g.u[0] = sizeOf(g);
  CHECK(values[0] == 4 && g.n == 5);
#pragma omp target exit data map(release : g.n, g.u)
#pragma omp target data map(to : g.range)
#pragma omp target map(to : g.n) map(from : seen)
  seen = sizeOf(g);
  CHECK_EQ(seen, 5);
#pragma omp target data map(to : g)
  {
    g.n = 6;
    g.h = 0;
#pragma omp target map(always, to : g.n) map(from : seen)
    seen = g.n + int(g.h);
  }
  CHECK_EQ(seen, 8);
#pragma omp target map(to : g.range) map(from : seen)
  seen = sizeOf(g);
  CHECK_EQ(seen, 6);
  CHECK(!omp_target_is_present(&g, device) && !omp_target_is_present(&g.n, device) &&
        !omp_target_is_present(&g.result, device));
}

int main() {
  requireDevice();
  Plain g = fresh();
  throughReference(g);
  inParameter(fresh());
  g = fresh();
  throughPointer(&g);
  g.inMethods();
  global = fresh();
#pragma omp target map(global.u[ : 4])
  global.u[0] = global.h;
  CHECK_EQ(values[0], 2);
  itemsKeepTheirTypes();
  usedIndirectly();
  nested(1);
  mappedEarlier();
}
