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

mkdir package
cp libscale.so libboth.a scale.cu package
ln -s libscale.so package/libscale.so.1
zip -qry package.whl package

for file in package package.whl scale.o "my app" libscale.so libboth.a libthin.a scale.{ptx,cubin,fatbin}; do
  succeeds opencuda inspect --kernels "$file"
  prints "scale(float*)" _80
done

succeeds opencuda inspect "my app"
prints "8 images in 2 modules" " cuda " " openmp " "the virtual GPU only" "stored per architecture"
omits bitcode

succeeds opencuda inspect --json --kernels libboth.a
prints '"kind": "bitcode"' '"model": "openmp"' '"member": "main.o"' _main_l3

succeeds opencuda inspect package.whl
prints "package/libscale.so" "package/libboth.a(main.o)"
succeeds opencuda inspect --json package
[[ $(jq -c '[.files[].path]' <<<"$OUTPUT") == '["package/libboth.a","package/libscale.so"]' ]] ||
  fail "the folder's files are: $OUTPUT"

succeeds opencuda inspect --sizes "my app"
prints architecture "scale(float*)" "target region in main, line 3"

succeeds opencuda inspect --ptx --arch 90 --match scale "my app"
prints_once ".target sm_90"
omits sm_80
succeeds opencuda inspect --sass --arch 80 --match "target region" "my app"
prints EXIT _main_l3
omits _Z5scalePf
expect_status 1 opencuda inspect --ptx scale.cubin
prints "it has no PTX"
