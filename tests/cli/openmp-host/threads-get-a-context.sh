#!/usr/bin/env bash
# A thread with no CUDA context gets that of the device it uses, as CUDA-aware MPI needs.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >app.c <<'EOF'
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
int cuCtxGetDevice(int *device);
static void report(const char *when) {
  int device = -1;
  printf("%s: %d\n", when, cuCtxGetDevice(&device) == 0 ? device : -1);
}
static void *allocate(void *unused) {
  omp_target_free(omp_target_alloc(8, 1), 1);
  report("after an allocation");
#pragma omp target device(0)
  {}
  report("after another device");
  return NULL;
}
int main(void) {
  report("at the start");
#pragma omp target
  {}
  report("after a region");
  pthread_t thread;
  pthread_create(&thread, NULL, allocate, NULL);
  pthread_join(thread, NULL);
}
EOF
opencuda --offload-arch=sm_90 app.c -lcuda
export OPENCUDA_DEVICES=virtual:sm_90,sm_90,sm_90
succeeds ./a.out
prints "at the start: -1" "after a region: 0" "after an allocation: 1" "after another device: 1"
for rank in 0 2; do
  succeeds env OPENCUDA_BIND=local-rank OMPI_COMM_WORLD_LOCAL_RANK=$rank ./a.out
  prints "at the start: $rank" "after a region: $rank"
done
