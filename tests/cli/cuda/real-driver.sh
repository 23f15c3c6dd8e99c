#!/usr/bin/env bash
# On a mock r525 driver: nothing is touched before it is needed, and a reset loads the image again.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

echo '__global__ void neverLaunched() {}' >unused.cu
cat >main.cu <<'EOF'
#include <cstdio>
__global__ void idle() {}
int main() {
  fputs("main\n", stderr);
  cudaSetDevice(1);
  idle<<<1, 1>>>();
  idle<<<1, 1>>>();
  cudaDeviceReset();
  idle<<<1, 1>>>();
  return cudaGetLastError();
}
EOF
cat >expected <<'EOF'
main
mock: cuInit
mock: context on device 1
mock: PTX sm_80 on device 1
mock: launch on device 1
mock: launch on device 1
mock: context on device 1
mock: PTX sm_80 on device 1
mock: launch on device 1
EOF
succeeds opencuda --offload-arch=compute_80 main.cu unused.cu
OPENCUDA_DEVICES=real LD_LIBRARY_PATH=$OPENCUDA_BUILD/tests/mock MOCK_VERSION=12000 \
  MOCK_DEVICES="80 90" succeeds ./a.out
diff expected - <<<"$OUTPUT" || fail "the driver saw other calls"
