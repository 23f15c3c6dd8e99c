#!/usr/bin/env bash
# As under clang++, a .c file is C++ unless -x says otherwise.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >app.c <<'END'
int main() {
  int value = 0;
#pragma omp target map(value)
  value = [] { return 9; }();
  return value;
}
END
succeeds opencuda++ -arch 90 app.c
expect_status 9 ./a.out
succeeds opencuda -arch 90 -fsyntax-only app.c --driver-mode=g++
fails opencuda++ -arch 90 -fsyntax-only -x c app.c
fails opencuda -arch 90 -fsyntax-only app.c
