#!/usr/bin/env bash
# After -r or -dlink any linker can link target regions, and opencuda still links them as a whole.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

read -ra runtime < <(PKG_CONFIG_PATH=$OPENCUDA_BUILD/lib/pkgconfig pkg-config --libs opencuda-openmp)
link() { g++ main.o "$@" "${runtime[@]}" -o app; }
runs() { OPENCUDA_DEVICES=virtual:sm_90 expect_status 42 ./app; }
has_images() {
  [[ $(opencuda inspect --json app | jq '[.files[].images[] | select(.kind == "cubin")] | length') == "$1" ]] ||
    fail "the program does not have $1 images"
}

cat >first.c <<'END'
#include <omp.h>
int helper(void);
static int scale = 1;
#pragma omp declare target(scale, helper)
int first(void) {
  int value = 0;
  scale = 10;
#pragma omp target update to(scale)
#pragma omp target map(from : value)
  value = omp_is_initial_device() ? 0 : scale * helper();
  return value;
}
END
printf '%s\n' '#pragma omp declare target' 'int helper(void) { return 4; }' \
  '#pragma omp end declare target' >helper.c
printf '%s\n' 'int second(void) { int value = 0;' '#pragma omp target map(value)' \
  'value = 2; return value; }' >second.c
echo 'int first(void), second(void); int main(void) { return first() + second(); }' >main.c
succeeds opencuda -arch 90 -fPIC -c first.c helper.c second.c main.c

# Two parts, each with an image of its own.
succeeds opencuda -r first.o helper.o -o one.o
succeeds opencuda -r second.o -o two.o
succeeds link one.o two.o -Wl,--gc-sections
runs
succeeds opencuda main.o one.o two.o -o app
runs
has_images 1

succeeds opencuda -r one.o two.o -o both.o
succeeds link both.o
runs
has_images 1
succeeds g++ -shared both.o "${runtime[@]}" -o libboth.so
succeeds link -L. -lboth "-Wl,-rpath,$PWD"
runs

ar rcs libparts.a first.o helper.o
succeeds opencuda -dlink -L. -lparts two.o -o device.o
succeeds link two.o libparts.a device.o
runs
has_images 2
succeeds opencuda-nvcc main.o two.o libparts.a device.o -o app
runs
has_images 1

# A part that lacks a device function waits for opencuda.
succeeds opencuda -r first.o second.o -o lacking.o
prints "only opencuda can link" helper
fails link lacking.o helper.o
prints __opencuda_link_this_object_with_opencuda
succeeds opencuda main.o lacking.o libparts.a -o app
runs

# A region that no image covers does not run on the host instead.
succeeds link one.o second.o
OPENCUDA_DEVICES=virtual:sm_90 fails ./app
prints "opencuda: error"
