#!/usr/bin/env bash
# Two objects from one text must not share a region by accident.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

mkdir a b
for folder in a b; do
  echo "#define NAME run_$folder"$'\n'"#define VALUE '$folder'" >$folder/config.h
  cat >$folder/part.c <<'END'
#include "config.h"
static int region(void) {
  int value;
#pragma omp target map(from : value)
  value = VALUE;
  return value;
}
int NAME(void) { return region(); }
END
done
echo 'int run_a(void), run_b(void); int main(void) { return run_b() - run_a(); }' >main.c
succeeds opencuda main.c a/part.c b/part.c
expect_status 1 ./a.out

# What differs only in system headers gets the same names.
mv a/part.c .
succeeds opencuda -c -isystem a part.c -o a.o
succeeds opencuda -c -isystem b part.c -o b.o
fails opencuda main.c a.o b.o
prints "same text of 'part.c'" -D
succeeds opencuda -c -isystem b -DSECOND part.c -o b.o
succeeds opencuda main.c a.o b.o
expect_status 1 ./a.out
