// User-defined mappers: default and named, nested, over arrays, and in motion clauses.
// flags: -O0
// flags: -O3 -g
#include "check.h"

#include <omp.h>

struct Vector {
  int length;
  int *items;
};
#pragma omp declare mapper(Vector v) map(v, v.items[0 : v.length])
#pragma omp declare mapper(readOnly : Vector v) map(to : v, v.items[0 : v.length])

struct Pair {
  Vector left;
  Vector right;
};
#pragma omp declare mapper(Pair p) map(p.left, p.right)

static bool isMapped(const void *address) {
  return omp_target_is_present(address, omp_get_default_device());
}

static void laterRegionsSeeNewMembers() {
  int items[3] = {};
  Vector vector = {3, items};
  struct {
    int tag;
    Vector inner, *pointer;
  } outer = {0, vector, &vector};
  for (int length = 3; length > 0; --length) {
    vector.length = outer.inner.length = length;
#pragma omp target map(vector)
    vector.items[0] = vector.length;
    CHECK_EQ(items[0], length);
#pragma omp target map(outer.tag, outer.inner)
    outer.inner.items[0] = 10 * outer.inner.length + outer.tag;
    CHECK_EQ(items[0], 10 * length);
#pragma omp target map(outer.tag, outer.pointer[0 : 1])
    outer.pointer->items[0] = 100 * outer.pointer->length + outer.tag;
    CHECK_EQ(items[0], 100 * length);
    CHECK(!isMapped(&vector) && !isMapped(&outer.inner));
  }
}

static void anInnerRegionKeepsTheMapping() {
  int items[1] = {};
  Vector vector = {1, items};
#pragma omp target data map(vector)
  {
#pragma omp target map(vector)
    vector.items[0] = 7;
    CHECK(isMapped(&vector));
    CHECK_EQ(items[0], 0);
  }
  CHECK_EQ(items[0], 7);
  CHECK(!isMapped(&vector));
}

static void modifiersReachTheComponents() {
  int items[4] = {1, 1, 1, 1}, seen = 0;
  Pair pair = {{2, items}, {2, items + 2}};
#pragma omp target enter data map(to : pair)
#pragma omp target enter data map(to : pair)
  items[2] = 7;
  pair.left.length = 1;
#pragma omp target map(always, to : pair) map(from : seen)
  {
    seen = 10 * pair.right.items[0] + pair.left.length;
    pair.right.items[1] = 8;
  }
  CHECK_EQ(seen, 71);
#pragma omp target exit data map(always, from : pair)
  CHECK_EQ(items[3], 8);
  CHECK(pair.right.items == items + 2);
#pragma omp target enter data map(to : pair)
#pragma omp target exit data map(delete : pair)
  CHECK(!isMapped(&pair) && !isMapped(items) && !isMapped(items + 2));
}

// There are more components than the 16 bits of a member's position can count.
static void longArray() {
  constexpr int count = 22000;
  static int items[count];
  static Vector vectors[count];
  for (int i = 0; i < count; ++i)
    vectors[i] = {i % 1000 == 0, i % 1000 == 0 ? items + i : nullptr};
#pragma omp target teams distribute parallel for map(vectors[0 : count])
  for (int i = 0; i < count; ++i)
    if (vectors[i].items)
      vectors[i].items[0] = i;
  CHECK_EQ(items[21000], 21000);
  CHECK(!isMapped(vectors) && !isMapped(items + 21000));
}

template <typename Element> static void stridedUpdate(int step) {
  int items[4] = {};
  Element vectors[4] = {{1, items}, {1, items + 1}, {1, items + 2}, {1, items + 3}};
#pragma omp target data map(vectors[0 : 4])
  {
    items[0] = items[1] = items[2] = items[3] = 5;
    [&] {
#pragma omp target update to(vectors[1 : 2 : step])
    }();
    items[0] = 6;
#pragma omp target update to(iterator(int i = 0 : step - 1) : vectors[i])
  }
  CHECK(items[0] == 6 && items[1] == 5 && items[2] == 0 && items[3] == 5);
}

static void eachItemHasItsOwnMapper() {
  int items[1] = {};
  Vector vector = {1, items};
  struct {
    long first, second;
  } plain = {1, 2};
#pragma omp target teams distribute map(plain.first, plain.second, vector)
  for (int i = 0; i < 1; ++i)
    vector.items[i] = plain.first + plain.second;
  CHECK_EQ(items[0], 3);
#pragma omp target data map(plain.first, vector, plain.second)
  {
    items[0] = 4;
#pragma omp target update to(plain.first, vector, plain.second)
    items[0] = 0;
  }
  CHECK_EQ(items[0], 4);
}

struct Holder {
  int tag;
  Vector inner;
  Vector &last() { return inner; }
};

struct Table {
  unsigned tag : 4;
  Vector cells[2][2];
  Vector &last() { return cells[1][1]; }
};

struct Tagged : Vector {
  int tag;
  Vector &last() { return *this; }
};

template <typename Whole> static int &firstOf(Whole &whole) { return whole.last().items[0]; }

template <typename Whole> static void partsHaveTheirMappers() {
  int items[1] = {1};
  Whole one = {}, grid[2][2] = {};
  one.last() = {1, items};
  one.tag = 2;
#pragma omp target
  firstOf(one) += one.tag++;
  CHECK(items[0] == 3 && one.tag == 3 && one.last().items == items);

#pragma omp target data map(to : one)
  {
    items[0] = 4;
#pragma omp target update to(one)
#pragma omp target
    ++firstOf(one);
#pragma omp target update from(one)
  }
  CHECK_EQ(items[0], 5);

  grid[1][1] = one;
#pragma omp target map(grid)
  firstOf(grid[1][1]) += grid[1][1].tag;
#pragma omp target map(grid[0 : 2][0 : 2])
  firstOf(grid[1][1]) += grid[1][1].tag;
  CHECK_EQ(items[0], 11);
  CHECK(!isMapped(items) && !isMapped(&one) && !isMapped(grid[1]));
}

#ifndef __clang_analyzer__ // Clang refuses these without our mends.
template <typename Element> struct View {
  int size;
  Element *data;
};

template <typename Element> Element inFunctionTemplate() {
  Element data[2] = {};
  View<Element> view = {2, data};
#pragma omp declare mapper(View<Element> each) map(each, each.data[ : each.size])
#pragma omp declare mapper(input : View<Element> each) map(to : each, each.data[ : each.size])
#pragma omp target map(view)
  view.data[1] = 3;
#pragma omp target map(mapper(input), tofrom : view)
  view.data[1] = 100;
#pragma omp target
  view.data[1] += 4;
  return data[1];
}

template <typename Element> struct Filler {
#pragma omp declare mapper(View<Element> each) map(each, each.data[ : each.size])
  static void fill(View<Element> view) {
#pragma omp target map(view)
    view.data[1] = 2;
#pragma omp target
    view.data[1] += 3;
  }
};

static void dependentTypes() {
  CHECK(inFunctionTemplate<int>() == 7 && inFunctionTemplate<double>() == 7);
  short data[2] = {};
  Filler<short>::fill({2, data});
  CHECK_EQ(data[1], 5);
}
#endif

int main() {
#ifndef __clang_analyzer__
  dependentTypes();
#endif
  eachItemHasItsOwnMapper();
  partsHaveTheirMappers<Holder>();
  partsHaveTheirMappers<Table>();
  partsHaveTheirMappers<Tagged>();
  modifiersReachTheComponents();
  longArray();
  stridedUpdate<Vector>(2);
  laterRegionsSeeNewMembers();
  anInnerRegionKeepsTheMapping();

  int first[3] = {1, 2, 3};
  int second[2] = {10, 20};
  Vector rows[2] = {{3, first}, {2, second}};

  int onHost = 1;
#pragma omp target map(rows[0 : 2]) map(from : onHost)
  {
    onHost = omp_is_initial_device();
    for (Vector &row : rows)
      for (int i = 0; i < row.length; ++i)
        row.items[i] += 1;
  }
  CHECK(!onHost);
  CHECK(rows[0].items == first);
  CHECK_EQ(first[2], 4);
  CHECK_EQ(second[1], 21);

  Pair pair = {rows[0], rows[1]};
#pragma omp target map(pair)
  pair.left.items[0] = pair.right.items[1];
  CHECK_EQ(first[0], 21);

  Vector vector = rows[1];
#pragma omp target map(mapper(readOnly), tofrom : vector)
  vector.items[0] = -1;
  CHECK_EQ(second[0], 11);

#pragma omp target enter data map(to : vector)
  second[0] = 5;
#pragma omp target update to(vector)
#pragma omp target
  vector.items[1] = 2 * vector.items[0];
  CHECK_EQ(second[1], 21);
#pragma omp target exit data map(from : vector)
  CHECK_EQ(second[1], 10);
  CHECK(!isMapped(second) && !isMapped(&vector) && !isMapped(rows) && !isMapped(&pair));
}
