#!/usr/bin/env bash
# Only libomptarget is shown the facade: not code that links the driver, nor code that opens it.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >probe.c <<'EOF'
#include <dlfcn.h>
#include <stdio.h>
enum { capabilityMajor = 75 };
int cuDeviceGetAttribute(int *value, int attribute, int device);
static int majorFrom(int (*query)(int *, int, int)) {
  int major = 0;
  query(&major, capabilityMajor, 0);
  return major;
}
int main(void) {
#pragma omp target
  {}
  printf("linked %d\n", majorFrom(cuDeviceGetAttribute));
  const char *names[] = {"libcuda.so", "libcuda.so.1"};
  for (int i = 0; i < 2; ++i)
    printf("%s %d\n", names[i], majorFrom(dlsym(dlopen(names[i], RTLD_NOW), "cuDeviceGetAttribute")));
}
EOF
mock=$OPENCUDA_BUILD/tests/mock
opencuda --offload-arch=sm_120 probe.c -L"$mock" -lcuda
succeeds env OPENCUDA_DEVICES=real MOCK_DEVICES=120 LD_LIBRARY_PATH="$mock" ./a.out
prints "launch on device 0" "linked 12" "libcuda.so 12" "libcuda.so.1 12"
