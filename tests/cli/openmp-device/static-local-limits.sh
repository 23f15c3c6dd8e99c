#!/usr/bin/env bash
# A static local that the device cannot give the right value is an error.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >computed.cpp <<'END'
int main(int argc, char **) {
  static const int count = argc;
  const auto read = [] { return count; };
#pragma omp target map(argc)
  argc = read();
}
END
expect_status 1 opencuda -arch 90 computed.cpp
prints "undefined device variable 'main::count'" computed.cpp:3

printf '%s\n' 'void f(void) { static int count;' '#pragma omp declare target link(count)' '}' >linked.c
expect_status 1 opencuda -arch 90 -c linked.c
prints "linked.c:2" "not supported for a static local"
