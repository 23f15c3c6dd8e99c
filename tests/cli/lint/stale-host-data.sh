#!/usr/bin/env bash
# CG011: the host reads what the device wrote and never copied back.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG011 stale.cpp <<'EOF'
#include <vector>
#define PRAGMA(text) _Pragma(#text)
#define FILL(kind, p) PRAGMA(omp target map(kind : p[0 : 4])) for (int i = 0; i < 4; ++i) p[i] = i
void elsewhere(float *);

float lost(float *a) {
  FILL(to, a);
  return a[0]; // found
}
float copiedBack(float *a) { FILL(tofrom, a); return a[0]; }
float overwritten(float *a) { FILL(to, a); a[0] = 1; return a[0]; }
float handedOn(float *a) { FILL(to, a); elsewhere(a); return a[0]; }
float otherBranch(float *a, bool gpu) { if (gpu) { FILL(to, a); } else { return a[0]; } return 0; }
float onlyRead(float *a, float *b) {
#pragma omp target map(to : a[0 : 4]) map(from : b[0 : 4])
  b[0] = a[0];
  return a[0] + b[0];
}
float outerRegionCopies(float *a) {
#pragma omp target data map(tofrom : a[0 : 4])
  { FILL(to, a); }
  return a[0];
}
float updated(float *a, float *b) {
#pragma omp target data map(to : a[0 : 4], b[0 : 4])
  {
#pragma omp target
    a[0] = b[0] = 1;
#pragma omp target update from(a[0 : 4])
  }
  const float fresh = a[0];
  return fresh + b[0]; // found
}
float unstructured(float *a, float *b) {
#pragma omp target enter data map(to : a[0 : 4], b[0 : 4])
  FILL(tofrom, a);
  FILL(tofrom, b);
#pragma omp target exit data map(from : a[0 : 4]) map(release : b[0 : 4])
  const float fresh = a[0];
  return fresh + b[0]; // found
}
int scalars(int n) {
  int copied = 0, sum = 0, i;
#pragma omp target
  copied = 1;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (i = 0; i < n; ++i) sum += i;
  n = sum + i;
  return n + copied; // found
}
template <class T> void fill(T *p) { FILL(to, p); }
template <class T> void fillWell(T *p) { FILL(from, p); }
double templates() {
  std::vector<double> good(4), bad(4);
  fillWell(good.data());
  fill(bad.data());
  const double fresh = good[0] + bad.size();
  return fresh + bad[0]; // found
}
EOF
prints "the host reads 'a', but what the device wrote at line 7 has not been copied back: it is map(to:)" \
  "works on a copy of it"
