#!/usr/bin/env bash
# Every kind of file that the compiler makes can be listed, for both models.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

echo '__global__ void scale(float *x) { *x *= 2; }' >scale.cu
cat >main.c <<'C'
int main(void) {
  int x = 0;
#pragma omp target map(x)
  x = 1;
  return !x;
}
C
succeeds opencuda -c -fPIC --offload-arch=sm_80,90-real scale.cu main.c
succeeds opencuda scale.o main.o -o "my app"
succeeds opencuda -shared scale.o -o libscale.so
ar rc libboth.a scale.o main.o
ar rcT libthin.a scale.o main.o
for product in ptx cubin fatbin; do
  succeeds opencuda --offload-arch=sm_80 scale.cu -o "scale.$product"
done

for file in scale.o "my app" libscale.so libboth.a libthin.a scale.{ptx,cubin,fatbin}; do
  succeeds opencuda inspect --kernels "$file"
  prints "scale(float*)" _80
done

succeeds opencuda inspect "my app"
prints "8 images in 2 modules" " cuda " " openmp " "the virtual GPU only" "stored per architecture"
omits bitcode

succeeds opencuda inspect --json --kernels libboth.a
prints '"kind": "bitcode"' '"model": "openmp"' '"member": "main.o"' _main_l3
