#!/usr/bin/env bash
# An atomic has the fences and the scope that its ordering needs, and a relaxed one has none.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

# has_steps SOURCE STEP...: the atomics and fences in its PTX, in order.
has_steps() {
  succeeds opencuda --offload-arch=sm_90 "$1"
  local steps
  steps=$(opencuda inspect a.out --ptx | grep -Eo '\b(atom|red|fence|membar)\.[a-z0-9_.]+' | xargs)
  [[ $steps == "${*:2}" ]] || fail "$1 has: $steps"
}

cat >kernel.cu <<'EOF'
#include <cstdio>
__global__ void update(int *n, long *wide, float *x) {
  *x = atomicAdd(n, 1);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  n[1] = __atomic_fetch_or(n, 2, __ATOMIC_ACQUIRE);
  n[2] = __atomic_fetch_sub(wide, 3, __ATOMIC_RELEASE);
  n[3] = __atomic_exchange_n(n, 4, __ATOMIC_SEQ_CST);
  __atomic_fetch_add(x, 0.5f, __ATOMIC_ACQ_REL);
}
int main() {
  struct Cells { int n[4]; long wide; float x; } *cells;
  cudaMallocManaged(&cells, sizeof *cells);
  *cells = {{8}, 20};
  update<<<1, 1>>>(cells->n, &cells->wide, &cells->x);
  cudaDeviceSynchronize();
  printf("%d %d %d %d %ld %g", cells->n[0], cells->n[1], cells->n[2], cells->n[3], cells->wide,
         cells->x);
}
EOF
has_steps kernel.cu atom.global.add.u32 \
  atom.relaxed.sys.or.b32 fence.acq_rel.sys \
  fence.acq_rel.sys atom.relaxed.sys.add.u64 \
  fence.sc.sys atom.relaxed.sys.exch.b32 fence.acq_rel.sys \
  fence.acq_rel.sys atom.relaxed.sys.add.f32 fence.acq_rel.sys
succeeds ./a.out
prints "4 9 20 11 17 8.5"

cat >scopes.cu <<'EOF'
__global__ void update(int *n, unsigned *u) {
  n[1] = atomicCAS(n, 1, 2);
  n[2] = atomicCAS_block(n, 2, 3);
  u[1] = atomicMax_system(u, u[2]);
  n[3] = __nv_atomic_fetch_add(n, 1, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
}
int main() {}
EOF
has_steps scopes.cu atom.relaxed.gpu.global.cas.b32 atom.cta.cas.b32 atom.sys.max.u32 \
  fence.sc.gpu atom.acquire.gpu.add.u32

cat >region.c <<'EOF'
int main(void) {
  int n = 0, old;
#pragma omp target map(n, old)
  {
#pragma omp atomic
    n += 2;
#pragma omp atomic capture seq_cst
    old = n++;
  }
  return old != 2 || n != 3;
}
EOF
has_steps region.c atom.global.add.u32 fence.sc.sys atom.relaxed.sys.add.u32 fence.acq_rel.sys
succeeds ./a.out
