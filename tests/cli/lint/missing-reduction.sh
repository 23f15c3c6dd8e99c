#!/usr/bin/env bash
# CG013: threads update a scalar that they share, with no reduction.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG013 sums.cpp <<'EOF'
#include <omp.h>
#define PRAGMA(text) _Pragma(#text)
#define EACH(...) PRAGMA(omp target teams distribute parallel for __VA_ARGS__) for (int i = 0; i < n; ++i)
#define ADD(x, y) x = x + (y)

void loops(float *a, float *out, int n) {
  float sum = 0, best = 0, last;
  int count = 0, j;
  EACH(map(sum)) sum += a[i]; // found
  EACH() ADD(sum, a[i]); // found
  EACH(map(count)) if (a[i] == 0) count++; // found
  EACH(map(best)) if (a[i] > best) best = a[i]; // found
  EACH() *out += a[i]; // found
  EACH(reduction(+ : sum)) for (j = 0; j < n; ++j) sum += a[j]; // found
  EACH(reduction(+ : sum) private(j)) for (j = 0; j < n; ++j) ADD(sum, a[j]);
  EACH(reduction(max : best)) if (a[i] > best) best = a[i];
  EACH(reduction(+ : out[0 : 1])) out[0] += a[i];
  EACH(firstprivate(count)) count++;
  EACH() { float own = 0; own += a[i]; out[i] += own; }
  EACH(map(last)) last = a[i];
  EACH(map(sum)) if (i == 0) sum += 1;
  EACH(map(sum)) {
#pragma omp atomic
    sum += a[i];
  }
#pragma omp target map(sum)
  for (j = 0; j < n; ++j) sum += a[j];
}
void nested(float *a, int n) {
  float sum = 0;
#pragma omp target teams distribute map(sum)
  for (int i = 0; i < n; ++i) {
    float row = 0;
#pragma omp parallel for reduction(+ : row, sum)
    for (int j = 0; j < n; ++j) {
      row += a[j];
      sum += a[j]; // found
    }
  }
#pragma omp parallel
  {
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < n; ++i) sum += a[i];
#pragma omp critical
    sum += 1;
#pragma omp single
    sum += 1;
    if (omp_get_thread_num() == 0) sum += 1;
    sum += 1; // found
  }
}
template <class T> struct Totals {
  T total;
  void add(T *a, int n) { EACH() total += a[i]; } // found
  T sum(T *a, int n) { T s = 0; EACH(reduction(+ : s)) s += a[i]; return s; }
};
template struct Totals<int>;
template struct Totals<double>;
EOF
prints "all update 'sum', which they share, with no reduction" "add reduction(+: sum)" \
  "add private(j)" "the teams of 'target teams distribute'"
