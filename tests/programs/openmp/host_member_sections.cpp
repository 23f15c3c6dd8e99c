// Maps and updates of members that are references or point to rows, and of several parts of one
// variable.
// flags: -O0 -Wno-vla
// flags: -O2 -g -Wno-vla

// clang-tidy is Clang without our mends, which refuses this program.
#ifndef __clang_analyzer__
#include "check.h"

struct Pair {
  int first, second;
};

struct Holder {
  long before;
  int &number;
  int (&array)[4];
  int *&pointer;
  Pair &pair;

  void addImplicitly() {
#pragma omp target
    number += before + array[1] + pair.second;
  }

  void addThroughPointer() {
#pragma omp target map(pointer[1 : 2]) map(to : before, number)
    pointer[2] = before + number;
  }
};

template <typename T> static void addInTemplate(T &holder) {
#pragma omp target map(holder.before, holder.number, holder.pair)
  holder.pair.first = holder.before + holder.number;
}

static void references() {
  int number = 1, array[4] = {2, 3, 4, 5}, data[4] = {6, 7, 8, 9}, *pointer = data;
  Pair pair = {10, 11};
  Holder holder = {100, number, array, pointer, pair};
#pragma omp target map(holder.before, holder.number, holder.array)
  holder.number += holder.before + holder.array[3];
  CHECK_EQ(number, 106);
  CHECK_EQ(holder.before, 100);
#pragma omp target map(holder.pointer, holder.pointer[0 : 4])
  holder.pointer[1] += 10;
#pragma omp target map(holder.pointer[1 : 2], holder.array[2 : 2])
  holder.pointer[1] += holder.array[2];
  CHECK_EQ(data[1], 21);
  CHECK(pointer == data);
  addInTemplate(holder);
  CHECK_EQ(pair.first, 206);
  holder.addImplicitly();
  CHECK_EQ(number, 220);
  holder.addThroughPointer();
  CHECK_EQ(data[2], 320);

#pragma omp target enter data map(to : holder.before, holder.number)
  number = 0;
#pragma omp target map(holder.before, holder.number)
  holder.number += holder.before;
#pragma omp target exit data map(from : holder.before, holder.number)
  CHECK_EQ(number, 320);
}

static void rows(int count) {
  int table[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  struct {
    char before;
    int (*rows)[3];
  } view = {0, table};
#pragma omp target map(view.rows[1 : count][0 : 3])
  view.rows[2][2] += view.rows[1][0];
  CHECK_EQ(table[2][2], 13);
#pragma omp target data map(view, view.rows[0 : 2][ : ])
#pragma omp target
  view.rows[1][1] = view.rows[0][2];
  CHECK_EQ(table[1][1], 3);
}

static void variableRows(int count) {
  int table[count][count];
  int (&alias)[count][count] = table;
#pragma omp target map(from : alias)
  alias[1][1] = sizeof alias;
  CHECK_EQ(table[1][1], sizeof table);
}

template <typename T> static void updatedParts() {
  T array[8] = {}, data[4] = {}, sum = 0;
  struct {
    T *pointer;
    T scalar;
  } holder = {data, 0};
#pragma omp target data map(to : array, holder, holder.pointer[0 : 4])
  {
    for (int i = 0; i < 8; ++i)
      array[i] = 1 << i;
    data[1] = 256;
#pragma omp target update to(array[0 : 2], array[6 : 2], holder.pointer, holder.pointer[0 : 2])
#pragma omp target map(sum)
    for (int i = 0; i < 8; ++i) {
      sum += array[i] + (i < 4 ? holder.pointer[i] : 0);
      array[i] = -1;
    }
#pragma omp target update from(array[1 : 1]) from(array[4 : 2]) to(array[7 : 1])
  }
  CHECK_EQ(sum, 1 + 2 + 64 + 128 + 256);
  for (int i = 0; i < 8; ++i)
    CHECK_EQ(array[i], i == 1 || i == 4 || i == 5 ? -1 : 1 << i);
}

int main() {
  references();
  rows(2);
  variableRows(3);
  updatedParts<int>();
  updatedParts<double>();
}
#endif
