#!/usr/bin/env bash
# -Xcompiler shapes host code alone, though kernels see its macros. nvcc's object is the judge.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

mkdir headers
echo '#define FROM_HEADER 5' >headers/five.h
cat >k.cu <<'END'
#include <five.h>
#include <stdio.h>
enum Small { one };
__host__ __device__ void describe(int minus) {
  int macros = FROM_FLAG + FROM_HEADER;
#if defined(__SSE4_2__) && defined(__FAST_MATH__) && defined(__CHAR_UNSIGNED__)
  macros += 100;
#endif
#ifdef __OPTIMIZE__
  macros += 1000;
#endif
  printf("%d %d %d %d %d\n", macros, _XOPEN_SOURCE, char(minus) < 0, int(sizeof(Small)),
         int(sizeof(wchar_t)));
}
__global__ void kernel(int minus) { describe(minus); }
int main() {
  describe(-1);
  kernel<<<1, 1>>>(-1);
  return cudaDeviceSynchronize();
}
END
flags=(-arch=sm_90 -D_XOPEN_SOURCE=600 -Werror all-warnings -Xcompiler '-DFROM_FLAG=10,-isystem,headers'
  -Xcompiler '-msse4.2 -ffast-math -funsigned-char -fshort-enums -fshort-wchar -fopenmp-simd'
  -Xcompiler '-fno-gnu-unique,-fno-tree-pre,-fipa-pta,-fmax-errors=3,-fconcepts-diagnostics-depth=2'
  -Xcompiler '-Wno-maybe-uninitialized,-Wlogical-op,-fstack-protector-strong,-fno-plt,-mtune=generic')
export OPENCUDA_DEVICES=virtual:sm_90
succeeds nvcc "${flags[@]}" -c k.cu -o theirs.o
succeeds opencuda-nvcc theirs.o -run
expected=$OUTPUT
prints "115 700 0 1" "115 700 1 4 4"

succeeds opencuda-nvcc "${flags[@]}" -Xcompiler -flto -c k.cu -o ours.o
[[ -z $OUTPUT && $(head -c 4 ours.o) == $'\177ELF' ]] || fail "no plain object: $OUTPUT"
succeeds opencuda-nvcc ours.o -run
[[ $OUTPUT == "$expected" ]] || fail "nvcc gives $expected, and we $OUTPUT"

expect_status 2 opencuda-nvcc -Xcompiler -fplan9-extensions -c k.cu
prints -fplan9-extensions
