#!/usr/bin/env bash
# A pruned object, archive, library or program is smaller and still runs, and its input is intact.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

for name in first second; do
  cat >$name.cu <<CUDA
static __global__ void add(int *x) { *x += 1; }
extern "C" int $name(int value) {
  int *x;
  cudaMallocHost(&x, sizeof(int));
  *x = value;
  add<<<1, 1>>>(x);
  return cudaDeviceSynchronize() == cudaSuccess ? *x : -100;
}
CUDA
done
cat >main.c <<'C'
int first(int), second(int);
int main(void) {
  int x = first(second(0));
#pragma omp target map(x)
  x += 1;
  return x != 3;
}
C
succeeds opencuda -c -fPIC --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror first.cu second.cu main.c
export OPENCUDA_DEVICES=virtual:sm_90

# shrinks IN OUT
shrinks() {
  local before
  before=$(cksum <"$1")
  succeeds opencuda prune "$1" --keep H100 -o "$2"
  [[ $(cksum <"$1") == "$before" ]] || fail "$1 has changed"
  (($(stat -c %s "$2") < $(stat -c %s "$1") - 4000)) || fail "$2 is no smaller than $1"
  succeeds opencuda inspect "$2" --require sm_90
  omits sm_80
}

runtime=$OPENCUDA_BUILD/lib/opencuda
succeeds g++ -shared first.o second.o -L"$runtime" -Wl,-rpath,"$runtime" -lopencuda-cudart \
  -o libwhole.so
shrinks libwhole.so libsmall.so
succeeds opencuda main.o ./libsmall.so -o small
succeeds ./small

for flags in -no-pie -Wl,-z,pack-relative-relocs -pie; do
  succeeds opencuda "$flags" main.o first.o second.o -o whole
  shrinks whole small
  succeeds ./small
done

succeeds cuobjdump -lelf small
prints sm_90
omits sm_120
succeeds strip small -o stripped
succeeds ./stripped
OPENCUDA_DEVICES=virtual:sm_80 fails ./small
prints "no image for device 0"

ld -r first.o second.o -o both.o
ar rc whole.a main.o both.o
shrinks whole.a small.a
[[ $(ar t small.a) == $(ar t whole.a) ]] || fail "the members are now: $(ar t small.a)"
succeeds opencuda small.a -o linked
succeeds ./linked

succeeds opencuda prune first.o --keep sm_86 --no-ptx --json -o cubin.o
[[ $(jq -c '[.before.images, .after.images]' <<<"$OUTPUT") == "[6,1]" ]] || fail "$OUTPUT"

ln -s whole link
expect_status 2 opencuda prune whole --keep 90 -o link
expect_status 1 opencuda prune whole --keep 75 -o none
prints "no image for sm_75"
[[ ! -e none ]] || fail "a failed prune left a file"
