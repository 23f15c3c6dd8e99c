#!/usr/bin/env bash
# What each stopping point writes.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

succeeds opencuda -arch 90 --emit-ptx k.cu
grep -q '^.version 7.8' k.ptx || fail "k.ptx does not have sm_90's oldest version"
succeeds opencuda -arch 80,90 --emit-ptx k.c
grep -q '^.target sm_80' k.sm_80.ptx || fail "no PTX for each architecture"
succeeds opencuda -arch 90 k.cu --out k.cubin
holds k.cubin "cubin:sm_90"
succeeds opencuda -arch 80,90 k.c -o k.fatbin
holds k.fatbin "cubin:sm_80 cubin:sm_90 ptx:sm_80 ptx:sm_90"
expect_status 2 opencuda -arch 80,90 k.cu -o two.cubin
prints "one architecture"

for source in k.cu k.c; do
  succeeds opencuda -arch 90 -S $source
  succeeds opencuda k.s
  succeeds ./a.out
  prints "arch 900"
done

succeeds opencuda -E k.c
prints "arch = 0"
succeeds opencuda -E --offload-device-only -arch 90 k.c
prints "arch = 900"
succeeds opencuda -arch 90 -x c - <k.c
succeeds ./a.out

rm a.out
succeeds opencuda -arch 90 -fsyntax-only k.cu
succeeds opencuda -arch 80,90 -### k.cu
prints "-target-cpu sm_80" "-target-cpu sm_90" ld.lld
[[ ! -e a.out && ! -e k.o ]] || fail "something was built"

# Code that needs newer PTX gets just the version that it needs.
echo '__global__ void k(int *p) { asm("{.reg .pred e; elect.sync %0|e, -1;}" : "=r"(*p)); }' >newer.cu
succeeds opencuda -arch 90 --emit-ptx newer.cu
omits error
grep -q '^.version 8.0' newer.ptx || fail "elect.sync came with PTX 8.0: $(grep version newer.ptx)"
