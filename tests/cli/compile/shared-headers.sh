#!/usr/bin/env bash
# Headers that architectures share, or that are left out, do not show in what each pass sees.
# shellcheck source=tests/cli/compile/sources.bash
source "$(dirname "$0")/sources.bash"

cat >hidden.h <<'END'
#define FETCH(handle) tex1Dfetch<float>(handle, 0)
END
cat >fetch.cu <<'END'
#include <cuda_bf16.h>
#include "hidden.h"
__global__ void fetch(unsigned long long handle, float *out, __nv_bfloat16 *pair) {
  *out = FETCH(handle);
#ifdef __CUDA_ARCH__
  asm volatile("// arch %0" ::"n"(__CUDA_ARCH__));
  *pair = __hadd(pair[0], pair[1]);
#endif
}
END
succeeds opencuda --offload-arch=sm_80,sm_90,sm_120 -Wall -Werror --emit-ptx fetch.cu
for sm in 80 90 120; do
  succeeds cat fetch.sm_$sm.ptx
  prints "tex.1d" "// arch ${sm}0"
  # NVIDIA's header uses this instruction from sm_90 on.
  if ((sm < 90)); then omits "add.bf16"; else prints "add.bf16"; fi
done
