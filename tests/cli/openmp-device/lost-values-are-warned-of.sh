#!/usr/bin/env bash
# Where Clang would leave a value behind, the compiler says so, and nowhere else.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >lost.cpp <<'EOF'
namespace { int unnamed; }
struct Made { Made() {} int value; };
static Made constructed;
static int plain;
#pragma omp declare target(unnamed, constructed, plain)

template <typename T> struct Loops {
  static T run() {
    T lost, mapped, byDefault, array[1];
#pragma omp target teams distribute parallel for lastprivate(lost, mapped, array) map(mapped)
    for (int i = 0; i < 9; ++i)
      lost = mapped = array[0] = i;
#pragma omp target parallel for lastprivate(byDefault) defaultmap(tofrom : scalar)
    for (int i = 0; i < 9; ++i)
      byDefault = i;
    return lost + mapped + byDefault + array[0];
  }
};

int main() {
  auto update = [] {
#pragma omp target map(always, tofrom : unnamed, constructed.value, plain)
    plain = unnamed + constructed.value;
  };
  update();
  return Loops<int>::run();
}
EOF
succeeds opencuda --offload-arch=sm_90 -c lost.cpp
prints_once "warning: the last value of"
prints "lost.cpp:10:62: warning: the last value of 'lost' stays on the device"
prints_once "does not reach the device's copy of 'unnamed'"
prints_once "does not reach the device's copy of 'constructed'"
omits "copy of 'plain'"
