# shellcheck shell=bash
# The common set-up, with a small program of each model in the scratch folder. Each prints
# "arch N" with the __CUDA_ARCH__ that ran.
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

cat >k.cu <<'END'
#include <cstdio>
__global__ void report() {
#ifdef __CUDA_ARCH__
  printf("arch %d\n", __CUDA_ARCH__);
#endif
}
int main() {
  report<<<1, 1>>>();
  return cudaGetLastError() || cudaDeviceSynchronize();
}
END

cat >k.c <<'END'
#include <stdio.h>
#ifndef __CUDA_ARCH__
#define __CUDA_ARCH__ 0
#endif
int main(void) {
  int arch = -1;
#pragma omp target map(from : arch)
  arch = __CUDA_ARCH__;
  printf("arch %d\n", arch);
}
END

# Leaves "cubin:sm_90 ptx:sm_90 ..." in $OUTPUT.
list_images() {
  OUTPUT=$(opencuda inspect --json "$1" | jq -r '[.files[].images[] | "\(.kind):\(.arch)"] | sort | join(" ")')
}

holds() {
  list_images "$1"
  [[ $OUTPUT == "$2" ]] || fail "$1 holds \"$OUTPUT\", not \"$2\""
}

same_bytes() { cmp "$1" "$2" || fail "$1 and $2 differ"; }
