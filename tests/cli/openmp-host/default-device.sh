#!/usr/bin/env bash
# OMP_DEFAULT_DEVICE and OMP_TARGET_OFFLOAD, and device numbers that name the host or nothing.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >where.c <<'EOF'
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  if (argc > 1)
    omp_set_default_device(atoi(argv[1]));
  int device = -9, onHost = -9;
#pragma omp target map(from : device, onHost)
  device = omp_get_device_num(), onHost = omp_is_initial_device();
  printf("%s %d of %d\n", onHost ? "host" : "device", device, omp_get_num_devices());
}
EOF
opencuda --offload-arch=sm_80 where.c
export OPENCUDA_DEVICES=virtual:sm_80,sm_90

succeeds ./a.out
prints "device 0 of 2"
succeeds env OMP_DEFAULT_DEVICE=1 OMP_TARGET_OFFLOAD=mandatory ./a.out
prints "device 1 of 2"
succeeds env OMP_TARGET_OFFLOAD=mandatory ./a.out 2
prints "host 2 of 2"
succeeds ./a.out -1
prints "host 2 of 2"

fails env OMP_DEFAULT_DEVICE=3 ./a.out
prints "there is no device 3" "where.c:8" OMP_DEFAULT_DEVICE

# Disabled means that no driver is even started.
succeeds env OMP_TARGET_OFFLOAD=disabled OPENCUDA_DEVICES=real \
  LD_LIBRARY_PATH="$OPENCUDA_BUILD/tests/mock" ./a.out
[[ $OUTPUT == "host 0 of 0" ]] || fail "$OUTPUT"
