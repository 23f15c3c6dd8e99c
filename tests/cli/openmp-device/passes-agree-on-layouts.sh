#!/usr/bin/env bash
# A type has the host's layout on the device, whichever macros it depends on.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >sizes.h <<'END'
#include <float.h>
#include <stdio.h>
struct Odd { char bytes[3]; };
enum {
#ifdef __AVX2__
  lanes = 8,
#else
  lanes = 4,
#endif
#ifdef __OPTIMIZE__
  checks = 0,
#else
  checks = 1,
#endif
};
#define FACTS {lanes, checks, __BIGGEST_ALIGNMENT__, __SIZEOF_LONG_DOUBLE__, LDBL_MANT_DIG, \
               sizeof(long double), sizeof(_Atomic(struct Odd)), MORE}
int main(void) {
  const long onHost[] = FACTS;
  int wrong = 0;
  for (unsigned i = 0; i < sizeof(onHost) / sizeof(long); ++i) {
    long onDevice = 0;
#pragma omp target map(from : onDevice)
    {
      const long facts[] = FACTS;
      onDevice = facts[i];
    }
    if (onDevice != onHost[i])
      wrong = printf("fact %u is %ld, not %ld\n", i, onDevice, onHost[i]);
  }
  return wrong != 0;
}
END
printf '%s\n' '#define MORE 0' '#include "sizes.h"' >plain.c
# These macros configure the libraries, and count only before their first header.
cat >configured.cpp <<'END'
#define _GLIBCXX_USE_CXX11_ABI 0
#define _GLIBCXX_DEBUG
#include <string>
#include <vector>
#define MORE sizeof(std::string), sizeof(std::vector<int>)
#include "sizes.h"
END

flags=(-O2 -mlong-double-64)
if grep -qw avx2 /proc/cpuinfo; then flags+=(-mavx2); fi
succeeds opencuda -arch 90 "${flags[@]}" plain.c
succeeds ./a.out
succeeds opencuda -arch 90 configured.cpp
succeeds ./a.out
