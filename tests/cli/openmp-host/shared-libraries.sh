#!/usr/bin/env bash
# Each library brings its own images and variables, whether it is linked or opened later.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >library.c <<'EOF'
#include <omp.h>
int COUNTER = 100;
#pragma omp declare target(COUNTER)
int NEXT(int device) {
  int value = 0;
#pragma omp target device(device) map(from : value)
  value = omp_is_initial_device() ? -1 : ++COUNTER;
  return value;
}
EOF
cat >main.c <<'EOF'
#include <dlfcn.h>
#include <stdio.h>
int linked(int device);
static int callPlugin(int device) {
  void *plugin = dlopen("./plugin.so", RTLD_NOW);
  const int value = ((int (*)(int))dlsym(plugin, "opened"))(device);
  dlclose(plugin);
  return value;
}
int main(void) {
  dlclose(dlopen("./plugin.so", RTLD_NOW));
#ifdef LINKED
  printf("linked %d\n", linked(1));
#endif
  printf("plugin %d\n", callPlugin(1));
  printf("reopened %d\n", callPlugin(1));
#ifdef LINKED
  printf("other device %d\n", linked(0));
  callPlugin(0);
#endif
}
EOF
opencuda --offload-arch=sm_80 -shared -fPIC -DCOUNTER=a -DNEXT=linked library.c -o liblinked.so
opencuda --offload-arch=sm_90 -shared -fPIC -DCOUNTER=b -DNEXT=opened library.c -o plugin.so
export OPENCUDA_DEVICES=virtual:sm_80,sm_90

# The plugin has no image for device 0, which stops only its own region there.
opencuda --offload-arch=sm_80 -DLINKED main.c -L. -llinked -Wl,-rpath,"$PWD"
fails ./a.out
prints "linked 101" "plugin 101" "reopened 102" "other device 101" "no image for device 0"

# A program that knows nothing of OpenMP, as an interpreter would be.
cc main.c
succeeds ./a.out
prints "plugin 101" "reopened 102"
