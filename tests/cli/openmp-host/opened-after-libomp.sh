#!/usr/bin/env bash
# A plugin's deferred regions outlive threads that end, also if libomp had started before it came.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >plugin.c <<'EOF'
int defer(void) {
  int value = 0;
#pragma omp target nowait map(value) depend(out : value)
  value = 1;
#pragma omp target nowait map(value) depend(inout : value)
  ++value;
#pragma omp taskwait
  return value;
}
EOF
cat >main.c <<'EOF'
#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
static int (*defer)(void), total;
static void *work(void *unused) {
  total += defer();
  return unused;
}
int main(void) {
  omp_set_num_threads(3);
#pragma omp parallel
#pragma omp atomic
  ++total;
  defer = (int (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "defer");
  for (int round = 0; round < 3; ++round) {
    pthread_t thread;
    pthread_create(&thread, 0, work, 0);
    pthread_join(thread, 0);
#pragma omp parallel
#pragma omp single
    work(0);
  }
  printf("total %d of %d threads\n", total, omp_get_max_threads());
}
EOF
opencuda --offload-arch=sm_90 -shared -fPIC plugin.c -o plugin.so
opencuda main.c
succeeds readelf -d a.out
omits libopencuda-omp
OPENCUDA_DEVICES=virtual:sm_90 succeeds ./a.out
prints "total 15 of 3 threads"
