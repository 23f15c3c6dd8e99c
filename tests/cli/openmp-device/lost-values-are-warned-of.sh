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

int main() {
  auto update = [] {
#pragma omp target map(always, tofrom : unnamed, constructed.value, plain)
    plain = unnamed + constructed.value;
  };
  update();
}
EOF
succeeds opencuda --offload-arch=sm_90 -c lost.cpp
prints_once "does not reach the device's copy of 'unnamed'"
prints_once "does not reach the device's copy of 'constructed'"
omits "copy of 'plain'"
