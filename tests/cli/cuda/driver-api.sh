#!/usr/bin/env bash
# -lcuda gives NVIDIA's driver where there is one, and the virtual GPU elsewhere.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >name.c <<'END'
#include <cuda.h>
#include <stdio.h>
int main(void) {
  char name[64];
  CUresult status = cuInit(0);
  if (status == CUDA_SUCCESS && cuDeviceGetName(name, sizeof name, 0) == CUDA_SUCCESS)
    puts(name);
  return status != CUDA_SUCCESS;
}
END
succeeds opencuda name.c -lcuda
OPENCUDA_DEVICES=virtual:sm_80 succeeds ./a.out
prints "Virtual NVIDIA A100"
OPENCUDA_DEVICES=real LD_LIBRARY_PATH=$OPENCUDA_BUILD/tests/mock MOCK_DEVICES=90 succeeds ./a.out
prints "mock: cuInit"
OPENCUDA_DEVICES=virtual CUDA_VISIBLE_DEVICES='' fails ./a.out
prints "no device is visible"
