#!/usr/bin/env bash
# A library with kernels loads its image at first use, and starts afresh after dlclose.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >plugin.cu <<'EOF'
static __device__ int calls;
static __global__ void count() { calls += STEP; }
extern "C" int run() {
  int seen = -1;
  count<<<1, 1>>>();
  cudaMemcpyFromSymbol(&seen, calls, sizeof seen);
  return seen;
}
EOF
cat >host.c <<'EOF'
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv) {
  for (int i = 1; i < argc; ++i) {
    void *plugin = dlopen(argv[i], RTLD_NOW);
    int (*run)(void) = dlsym(plugin, "run");
    fprintf(stderr, "opened\n");
    run();
    printf("%d;", run());
    dlclose(plugin);
  }
}
EOF
succeeds opencuda --offload-arch=sm_90 -shared -fPIC -DSTEP=1 plugin.cu -o one.so
succeeds opencuda --offload-arch=sm_90 -shared -fPIC -DSTEP=10 plugin.cu -o ten.so
succeeds opencuda host.c -o host

OPENCUDA_LOG=select succeeds ./host ./one.so ./ten.so ./one.so
prints "2;20;2;" $'opened\nopencuda: device 0'
