#!/usr/bin/env bash
# The flags with which distributions harden host code do not break target regions.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >app.c <<'END'
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
  char word[8] = "stencil";
  int sum = argc > 1 ? 2147483647 : 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 50; i++)
    sum += i;
#pragma omp target
  {
    char copy[16];
    memcpy(copy, word, 7 + argc);
    printf("%c %d\n", copy[6], sum);
  }
}
END
succeeds opencuda -arch 90 -O2 -D_FORTIFY_SOURCE=2 -ftrapv -fstack-protector-strong \
  -fstack-clash-protection -fcf-protection -fzero-call-used-regs=used -finstrument-functions app.c
succeeds ./a.out
prints "l 1225"
fails ./a.out overflow
