#!/usr/bin/env bash
# An OMPT tool gets the target callbacks, with addresses in the program and not in our runtime.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >app.c <<'EOF'
#include <omp.h>
int value;
void enter(void) {
#pragma omp target enter data map(to : value)
}
void region(void) {
#pragma omp target map(value)
  value = 42;
}
void update(void) {
#pragma omp target update from(value)
}
void allocate(void) { omp_target_free(omp_target_alloc(8, 0), 0); }
int main(void) {
  enter(), region(), update(), allocate();
#pragma omp target exit data map(release : value) nowait
#pragma omp taskwait
  return value != 42;
}
EOF
opencuda --offload-arch=sm_90 -rdynamic app.c
opencuda -shared -fPIC "$ROOT/tests/cli/openmp-host/tool.c" -o tool.so
succeeds env OPENCUDA_DEVICES=virtual:sm_90,sm_90 OMP_TOOL_LIBRARIES=./tool.so ./a.out
prints "the host is device 2" "device 0 starts" "construct 2 in enter" "data 2 in enter" \
  "construct 1 in region" "launch" "construct 4 in update" "data 3 in update" \
  "data 1 in allocate" "data 4 in allocate" "construct 3" "device 0 ends" "the tool ends"
omits __tgt
