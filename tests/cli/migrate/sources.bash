# shellcheck shell=bash
# Sourced by the tests of the migrate command.
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

# write_program FILE [STATEMENTS]: prints "42", then runs the statements.
write_program() {
  mkdir -p "$(dirname "$1")"
  cat >"$1" <<END
#include <stdio.h>
// Doubles one number.
__global__ void twice(int *value) { *value *= 2; }
int main(int argc, char **argv) {
  int *value;
  cudaMallocManaged(&value, sizeof(int));
  *value = 21;
  twice<<<1, 1>>>(value);
  cudaDeviceSynchronize();
  printf("%d\n", *value);
  ${2:-}
}
END
}

# In a clean environment, so with no opencuda on the PATH.
make_alone() { env -i HOME="$HOME" PATH=/usr/bin:/bin OPENCUDA_CACHE="${OPENCUDA_CACHE:-}" make -s "$@"; }
