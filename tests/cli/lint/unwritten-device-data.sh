#!/usr/bin/env bash
# CG012: the device reads data that was neither copied in nor written there.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG012 unwritten.cpp <<'EOF'
#define PRAGMA(text) _Pragma(#text)
#define EACH(kind, p) PRAGMA(omp target map(kind : p[0 : 4])) for (int i = 0; i < 4; ++i)
void clear(float &x) { x = 0; }

void adds(float *a) { EACH(from, a) a[i] += 1; } // found
void doubles(float *a) { EACH(from, a) a[i] = 2 * a[i]; } // found
void tests(float *a) { EACH(from, a) if (a[i] < 0) a[i] = 0; } // found
void copiedIn(float *a) { EACH(tofrom, a) a[i] += 1; }
void setsFirst(float *a) { EACH(from, a) { a[i] = 0; a[i] += 1; } }
void setsInCallee(float *a) { EACH(from, a) { clear(a[i]); a[i] += 1; } }
void setsInFirstRound(float *a) { EACH(from, a) if (i > 0) a[i] = a[i - 1]; else a[0] = 1; }
void present(float *a) { EACH(from, a) a[i] += 1; }
void caller(float *a) {
#pragma omp target data map(to : a[0 : 4])
  present(a);
}
void twoRegions(float *a, float *b, float *c) {
#pragma omp target data map(from : a[0 : 4], b[0 : 4], c[0 : 4])
  {
#pragma omp target update to(c[0 : 4])
#pragma omp target
    a[0] = c[0];
#pragma omp target
    a[0] += b[0]; // found
  }
}
struct Resident {
  float a[4];
  Resident() {
#pragma omp target enter data map(to : a)
  }
  void add() { EACH(from, a) a[i] += 1; }
};
void object() { Resident resident; resident.add(); }
int reduces() {
  int sum = 0;
#pragma omp target teams distribute parallel for map(from : sum) reduction(+ : sum)
  for (int i = 0; i < 4; ++i)
    sum += i; // found
  return sum;
}
template <class T> void increment(T *p) { EACH(from, p) ++p[i]; } // found
template <class T> void zero(T *p) { EACH(from, p) p[i] = T(); }
void templates(int *i, double *d) { increment(i); increment(d); zero(d); }
EOF
prints "the device reads 'a' before writing it, but it is map(from:) at line 5"
