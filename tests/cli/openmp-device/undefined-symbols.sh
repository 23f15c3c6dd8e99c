#!/usr/bin/env bash
# What device code uses and nothing defines is named, with its user and the remedy.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >openmp.cpp <<'EOF'
namespace model { double density(int cell); }
int main() {
#pragma omp target
  model::density(3);
}
EOF
echo 'namespace model { double density(int cell) { return cell; } }' >host-only.cpp
fails opencuda --offload-arch=sm_80,sm_90 openmp.cpp host-only.cpp
prints_once "undefined device function 'model::density(int)'"
prints "the target region on line 3 in 'main'" "declare target"

cat >routine.c <<'EOF'
#include <omp.h>
#include <stdio.h>
int main(void) {
#pragma omp target
  fclose(omp_target_alloc(1, 0));
}
EOF
fails opencuda --offload-arch=sm_90 routine.c
prints "'omp_target_alloc'" "not available inside a target region" "'fclose'" "only on the host"

cat >kernel.cu <<'EOF'
__device__ int elsewhere(float);
__global__ void kernel(int *result) { *result = elsewhere(1); }
EOF
fails opencuda --offload-arch=sm_90 -c kernel.cu
prints "'elsewhere(float)'" "used by 'kernel(int*)'" "-fgpu-rdc"
