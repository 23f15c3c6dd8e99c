#!/usr/bin/env bash
# However many passes find them.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

cat >warn.cu <<'END'
__global__ void kernel(int *p) {
  int unusedEverywhere;
#if __CUDA_ARCH__ == 900
  int unusedOnHopper;
#endif
}
END
succeeds opencuda -arch 80,90,120 -Wall -c warn.cu
prints_once "warning: unused variable 'unusedEverywhere'"
prints_once "warning: unused variable 'unusedOnHopper'"
prints_once "for sm_90 only"

echo '__global__ void kernel() { oops; }' >bad.cu
echo '__global__ void kernel() { asm("no.such.instruction;"); }' >ptx.cu
echo '__device__ void absent(); __global__ void kernel() { absent(); }' >undefined.cu
expect_status 1 opencuda -arch 80,90,120 -Wall bad.cu
prints_once error
expect_status 1 opencuda -arch 80,90,120 -Wall ptx.cu
prints_once "Not a name of any known instruction"
prints "PTX of ptx.cu"
expect_status 1 opencuda -arch 80,90,120 -Wall undefined.cu
prints_once error
prints "absent()"
