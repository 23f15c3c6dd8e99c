#!/usr/bin/env bash
# Semicolons separate the fields of Clang's source locations, and may be in a path too.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

mkdir 'a;b'
cat >'a;b/c;d.c' <<'EOF'
int main(int argc, char **argv) {
  int value = 0;
#pragma omp target data map(from : value)
#pragma omp target map(from : value)
  value = 42;
#pragma omp target update to(present : value) if (argc > 1)
  return value != 42;
}
EOF
opencuda --offload-arch=sm_90 -g 'a;b/c;d.c'
succeeds env LIBOMPTARGET_INFO=-1 ./a.out
expect_status 1 ./a.out absent
prints "'value' (4 bytes) must be present" "c;d.c:6"
