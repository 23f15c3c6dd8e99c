#!/usr/bin/env bash
# The device routines work in a program that has no device code.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >routines.c <<'EOF'
#include <omp.h>
#include <stdio.h>
int main(void) {
  const int host = omp_get_initial_device();
  int sent = 42, received = 0;
  int *onDevice = omp_target_alloc(sizeof(int), 1);
  omp_target_memcpy(onDevice, &sent, sizeof(int), 0, 0, 1, host);
  omp_target_memcpy(&received, onDevice, sizeof(int), 0, 0, host, 1);
  printf("%d devices, got %d\n", omp_get_num_devices(), received);
  return omp_target_alloc((size_t)1 << 50, 1) != NULL;
}
EOF
opencuda --offload-arch=sm_80 routines.c
succeeds env OPENCUDA_DEVICES=virtual:sm_80,sm_90 ./a.out
prints "2 devices, got 42"
