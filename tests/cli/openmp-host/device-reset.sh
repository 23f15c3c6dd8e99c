#!/usr/bin/env bash
# cudaDeviceReset is harmless after OpenMP's last use of a device, and an error before it.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >reset.c <<'EOF'
int cudaDeviceReset(void);
int main(int argc, char **argv) {
  for (int i = 0; i < argc; ++i) {
#pragma omp target
    {}
    cudaDeviceReset();
  }
}
EOF
opencuda --offload-arch=sm_90 reset.c
succeeds ./a.out
fails ./a.out twice
prints "cudaDeviceReset has destroyed what OpenMP had on device 0" "reset.c:4"
