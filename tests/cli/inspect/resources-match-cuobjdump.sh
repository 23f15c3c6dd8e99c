#!/usr/bin/env bash
# Registers and memory are what NVIDIA's cuobjdump reports, for old and new GPUs.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >kernels.cu <<'CUDA'
__constant__ float weights[100];
__global__ void tile(float *data, int n) {
  __shared__ float staged[256];
  staged[threadIdx.x] = data[n] * weights[n];
  __syncthreads();
  data[threadIdx.x] = staged[n];
}
template <int Size> __global__ void spill(int *data) {
  volatile int local[Size];
  local[data[0]] = 1;
  data[1] = local[data[2]];
}
template __global__ void spill<64>(int *);
CUDA
succeeds opencuda -c --offload-arch=sm_75,sm_90a,sm_120 kernels.cu

succeeds opencuda inspect --kernels kernels.o
prints "tile(float*, int)" "void spill<64>(int*)"
ours=$(awk '$1 ~ /^[0-9]+$/ { print $1, $4, $2, $3 }' <<<"$OUTPUT" | sort)
theirs=$(cuobjdump -res-usage kernels.o |
  sed -nE 's/.*REG:([0-9]+) STACK:([0-9]+) SHARED:([0-9]+) .*CONSTANT\[0\]:([0-9]+).*/\1 \2 \3 \4/p' |
  sort)
[[ $(wc -l <<<"$theirs") == 6 ]] || fail "cuobjdump lists:"$'\n'"$theirs"
[[ $ours == "$theirs" ]] || fail "inspect lists:"$'\n'"$ours"$'\n'"and cuobjdump:"$'\n'"$theirs"

succeeds opencuda inspect --kernels --json kernels.o
prints '"version": 1' '"arch": "sm_90a"' '"name": "_Z4tilePfi"' '"shared_bytes": 1024' \
  '"stack_bytes": 256'
