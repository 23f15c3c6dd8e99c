#!/usr/bin/env bash
# CG010: a target region follows a pointer whose data nothing maps.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG010 pointers.cpp <<'EOF'
#include <omp.h>
#include <stdlib.h>
#define TARGET _Pragma("omp target")
#define AT(p, i) (p)[i]
float *unknown();
void set(float *p) { *p = 1; }
struct Grid { float *cells; int n; };

void regions(int n) {
  float *a = (float *)malloc(4 * n), *b = new float[n], *inner = a + 1, stack[4], *other = unknown();
  float *d = (float *)omp_target_alloc(4 * n, 0);
  Grid grid{new float[n], n};
#pragma omp target teams distribute parallel for map(to : a[0 : n])
  for (int i = 0; i < n; ++i)
    b[i] = a[i] + inner[0] + stack[0] + other[0]; // found
#pragma omp target map(b)
  *b = 1; // found
  TARGET
  AT(a, 0) = 1; // found
#pragma omp target is_device_ptr(d)
  set(d), set(b); // found
#pragma omp target map(from : n)
  n = b != nullptr;
#pragma omp target data map(a[ : n])
  {
    TARGET
    a[0] = 1;
  }
#pragma omp target map(grid)
  grid.cells[0] = 1; // found
#pragma omp target map(grid, grid.cells[0 : n])
  grid.cells[0] = 1;
}
void upload(float *p) {
#pragma omp target enter data map(to : p[0 : 4])
}
template <class T> void mappedByCaller(T *p) {
  TARGET
  p[0] = 1;
}
template <class T> void neverMapped(T *q, T &total) {
  TARGET
  total = q[0]; // found
}
void callers() {
  float *kept = new float[4], *lost = new float[4], total;
  upload(kept);
  mappedByCaller(kept);
  neverMapped(lost, total);
}
EOF
prints "uses the pointer 'grid.cells'" "add map(tofrom: b[0:COUNT])"

finds CG010 library.c <<'EOF'
void scale(float *x, float *y) {
#pragma omp target map(present, alloc : y[0 : 1])
  x[0] = y[0]; // found
}
EOF

finds CG010 unified.c <<'EOF'
#pragma omp requires unified_shared_memory
void scale(float *x) {
#pragma omp target
  x[0] = 1;
}
EOF
