#!/usr/bin/env bash
# CG008: device code uses what one of the architectures lacks.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG008 features.cu <<'EOF'
#define ELECT() asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; }")
template <bool New> __device__ void step() { if constexpr (New) asm("griddepcontrol.wait;"); }
template <bool New> __device__ void taken() { if constexpr (New) asm("griddepcontrol.wait;"); } // found
__global__ void __cluster_dims__(2, 1, 1) clustered() {} // found
__global__ void k(int *x) {
  *x = __reduce_add_sync(~0u, *x);
  asm volatile("cp.async.commit_group; // not cp.async.bulk");
  asm volatile("cp.async.bulk.commit_group;"); // found
  asm volatile("wgmma.fence.sync.aligned;"); // found
  ELECT(); // found
  step<false>();
  taken<true>();
}
EOF
prints "'elect.sync' needs sm_90 or later, but is compiled for sm_80" \
  "needs sm_90a, but is compiled for sm_80, sm_90, sm_120" "#if __CUDA_ARCH__ >= 900"

finds CG008 guards.cu <<'EOF'
__global__ void k() {
#if __CUDA_ARCH__ >= 900
  asm("griddepcontrol.wait;");
#endif
#if __CUDA_ARCH__ >= 800
  asm("griddepcontrol.wait;"); // found
#endif
}
EOF

echo '__global__ void k(int *x) { *x = __reduce_add_sync(~0u, *x); }' >old.cu
succeeds opencuda lint --offload-arch=sm_75,sm_80 old.cu
prints "CG008: '__reduce_add_sync' needs sm_80 or later, but is compiled for sm_75"
