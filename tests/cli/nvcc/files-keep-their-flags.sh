#!/usr/bin/env bash
# Relocatable objects link whatever their flags, and each flushes denormals or not as it was built.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >part.cu <<'END'
#include <cstdio>
inline __device__ float twice(float x) { return x * 2; }
__device__ void NAME(float tiny) {
  printf("%s: sum %d, inline %d, library %d\n", __func__, __float_as_int(tiny + tiny) != 0,
         __float_as_int(twice(tiny)) != 0, __float_as_int(__fmul_rn(tiny, 2)) != 0);
}
END
cat >main.cu <<'END'
__device__ void flushing(float), keeping(float);
__global__ void both(float tiny) { flushing(tiny), keeping(tiny); }
int main() {
  both<<<1, 1>>>(1e-40f);
  return cudaDeviceSynchronize();
}
END
runs() {
  succeeds opencuda-nvcc -arch=sm_90 "$@" -o app
  OPENCUDA_DEVICES=virtual:sm_90 succeeds ./app
  prints "flushing: sum 0, inline 0, library 0" "keeping: sum 1, inline 1, library 1"
}

succeeds opencuda-nvcc -arch=sm_90 -dc main.cu
succeeds opencuda-nvcc -arch=sm_90 -dc -DNAME=flushing --use_fast_math part.cu -o flushing.o
succeeds opencuda-nvcc -arch=sm_90 -dc -DNAME=keeping part.cu -o keeping.o
runs flushing.o keeping.o main.o

succeeds opencuda-nvcc -arch=sm_90 -dc -DNAME=flushing -ftz=true -G part.cu -o flushing.o
succeeds opencuda --offload-arch=sm_90 -fgpu-rdc -c -DNAME=keeping -fshort-wchar part.cu -o keeping.o
runs main.o keeping.o flushing.o
