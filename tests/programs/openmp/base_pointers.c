// A region can read the member through which a mapped section is reached.
// flags: -O2
// flags: -O0
#include "on_device.h"

struct Matrix {
  int rows, columns;
  double *data, *other;
};

struct Holder {
  int tag;
  struct Matrix inner, *next;
};

static double values[4], others[4];

static void inElements(int i) {
  struct Matrix m[2] = {{1, 4, values, others}, {1, 3, values, others}};
#pragma omp target map(to : m[0].columns) map(m[0].data[ : 4])
  for (int j = 0; j < m[0].columns; ++j)
    m[0].data[j] = 2;
  CHECK_EQ(values[3], 2);
#pragma omp target teams distribute map(m[i].columns, m[i].data[ : 4]) map(from : m[i].other[ : 4])
  for (int j = 0; j < 4; ++j)
    m[i].other[j] = m[i].data[j] + m[i].columns;
  CHECK_EQ(others[3], 5);
#pragma omp target map(m[1].data[ : 4])
  m[1].data[0] = m[0].columns;
  CHECK_EQ(values[0], 4);
  CHECK(m[1].data == values && m[1].other == others);
}

static void behindPointer(struct Matrix *p) {
#pragma omp target map(p->data[ : 4])
  p->data[3] = 6;
  CHECK_EQ(values[3], 6);
#pragma omp target map(to : p->columns) map(p -> data[ : 4], p->other[ : 4])
  p->other[3] = p->data[3] + p->columns;
  CHECK_EQ(others[3], 10);
#pragma omp target map(p[ : 1], p->data[ : 4])
  p->data[3] = p->rows;
  CHECK_EQ(values[3], 1);
#pragma omp target data map(to : p[ : 1])
#pragma omp target map(p->data[ : 4])
  p->data[3] = p->columns;
  CHECK_EQ(values[3], 4);
#pragma omp target data map(p->data[ : 4])
#pragma omp target map(p->data[ : 4])
  p->data[3] = 7;
  CHECK_EQ(values[3], 7);
  CHECK(p->data == values && p->other == others);
}

static void nested(struct Holder *h) {
#pragma omp target map(to : h->tag) map(h -> inner.data[ : 4])
  h->inner.data[0] = h->tag;
  CHECK_EQ(values[0], 9);
#pragma omp target map(h->next->data[ : 4])
  h->next->data[0] = 11;
  CHECK_EQ(values[0], 11);
}

int main(void) {
  requireDevice();
  inElements(1);
  struct Matrix matrix = {1, 4, values, others};
  behindPointer(&matrix);
  struct Holder holder = {9, matrix, &matrix};
  nested(&holder);
}
