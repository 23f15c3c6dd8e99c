#!/usr/bin/env bash
# A program that opens libcuda.so.1 itself reaches the virtual GPU through the stand-in's folder.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >open.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
  char name[64];
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  int (*init)(unsigned) = dlsym(driver, "cuInit");
  int (*getName)(char *, int, int) = dlsym(driver, "cuDeviceGetName");
  return init(0) || getName(name, sizeof name, 0) || puts(name) < 0;
}
END
succeeds cc open.c
export LD_LIBRARY_PATH=$OPENCUDA_BUILD/lib/opencuda/virtual-driver
OPENCUDA_DEVICES=virtual:sm_80 succeeds ./a.out
prints "Virtual NVIDIA A100"
OPENCUDA_DEVICES=real fails timeout 60 ./a.out
prints "libcuda.so.1 was not found"
