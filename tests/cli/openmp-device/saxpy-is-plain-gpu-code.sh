#!/usr/bin/env bash
# A combined loop leaves nothing of the runtime behind, and is as short as nvcc's grid-stride loop.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >openmp.c <<'EOF'
void saxpy(int n, float a, const float *x, float *y) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; ++i)
    y[i] += a * x[i];
}
EOF
cat >cuda.cu <<'EOF'
__global__ void saxpy(int n, float a, const float *x, float *y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    y[i] += a * x[i];
}
EOF

instructions() { cuobjdump -sass "$1" | grep -E '^\s+/\*[0-9a-f]{4}\*/' | grep -vc NOP; }

for arch in sm_80 sm_90 sm_120; do
  succeeds opencuda --offload-arch=$arch --emit-ptx openmp.c
  succeeds cat openmp.ptx
  for leftover in .func call .local .shared bar; do
    omits $leftover
  done
  succeeds ptxas -arch=$arch -v openmp.ptx -o openmp.cubin
  prints "0 bytes stack frame" "used 0 barriers"

  succeeds nvcc -arch=$arch -cubin cuda.cu
  ours=$(instructions openmp.cubin)
  theirs=$(instructions cuda.cubin)
  echo "$arch: $ours instructions, and nvcc $theirs"
  ((ours <= theirs + theirs / 3)) || fail "too long for $arch"
done
