#!/usr/bin/env bash
# With no assembler to ask, PTX claims a version that is low, and that ptxas accepts.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

# claims VERSION SM BODY [PARAMETER]
claims() {
  echo "struct Big { int n[2000]; }; __global__ void k(float *p${4:-}) { $3; }" >k.cu
  succeeds opencuda --no-toolkit -arch "$2" k.cu -o k.ptx
  succeeds grep -F .version k.ptx
  prints ".version $1"
  succeeds ptxas -arch "sm_$2" k.ptx -o k.cubin
}

claims 8.0 90 '*p = sinf(*p)'
claims 8.0 90 'asm("{ .reg .pred q; setp.ne.f32 q, %0, %0; @q mov.b32 %0, 0; }" : "+f"(*p))'
claims 8.0 90 'asm volatile("cp.async.ca.shared.global [%1], [%0], 4; cp.async.wait_all;" : : "l"(p), "r"(threadIdx.x))'
claims 8.1 90 '*p = big.n[threadIdx.x]' ', Big big'
claims 9.0 90 'atomicAdd((float2 *)p, make_float2(1, 2))'
claims 9.0 90 'asm volatile("fence.acquire.sync_restrict::shared::cluster.cluster;")'
# In PTX 8.8, these would be a three-input maximum and a 256-bit load.
claims 8.7 120 'auto *v = (double4_32a *)p; v[1] = v[0]; *p = fmaxf(fmaxf(p[20], p[21]), p[22])'
