#!/usr/bin/env bash
# What nvcc and stock Clang make is listed, extracted and pruned, with NVIDIA's tools as the judge.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >twice.cu <<'CUDA'
__global__ void twice(int *x) { *x *= 2; }
int main() {
  int *x;
  cudaMallocHost(&x, sizeof(int));
  *x = 21;
  twice<<<1, 1>>>(x);
  return cudaDeviceSynchronize() != cudaSuccess || *x != 42;
}
CUDA
succeeds nvcc -ptx -arch sm_80 twice.cu
# The fastest mode is LZ4, as all compression was up to CUDA 12; the others are zstd.
succeeds nvcc -fatbin -Xfatbin -compress-all --compress-mode size -arch sm_80 twice.ptx -o zstd
succeeds nvcc -c -Xfatbin -compress-all --compress-mode speed twice.cu -o lz4.o \
  -gencode 'arch=compute_80,code=[sm_80,compute_80]' -gencode arch=compute_90a,code=sm_90a

for file in zstd lz4.o; do
  succeeds opencuda extract "$file" --kind cubin --arch 80 -o "ours-$file"
  mkdir "theirs-$file"
  (cd "theirs-$file" && cuobjdump -xelf sm_80 "../$file" >/dev/null)
  cmp "ours-$file/$file.0.sm_80.cubin" "theirs-$file"/*.cubin
done
succeeds opencuda inspect --kernels lz4.o
prints "cubin sm_90a" "r580 (CUDA 13.0)" "twice(int*)"

succeeds opencuda prune lz4.o --keep A100 -o pruned.o
succeeds cuobjdump -lelf pruned.o
prints sm_80
omits sm_90a
succeeds opencuda pruned.o -o app
OPENCUDA_DEVICES=virtual:sm_80 succeeds ./app

# nvcc adds an empty module, for an architecture of its own choosing, to what it links.
succeeds nvcc -dlink -arch sm_75 lz4.o -o stub.o
ar rc both.a lz4.o stub.o
succeeds opencuda inspect both.a --require sm_90
prints "cubin sm_75"

cat >region.c <<'C'
int main(void) {
#pragma omp target
  ;
}
C
clang=$(sed -n 's/^CMAKE_C_COMPILER:[A-Z]*=//p' "$OPENCUDA_BUILD/CMakeCache.txt")
toolkit=$(opencuda --version | sed -n 's/^CUDA .* in //p')
for mode in offload-lto no-offload-lto; do
  succeeds "$clang" -c -fopenmp --offload-arch=sm_80,sm_90 -nogpulib --cuda-path="$toolkit" \
    "-f$mode" region.c
  succeeds opencuda inspect --kernels region.o --require sm_86,sm_90
  prints "2 images in 1 module" " openmp " "target region in main, line 2"
  succeeds opencuda prune region.o --keep sm_90 -o small.o
  succeeds "${clang%/*}/llvm-objdump" --offloading small.o
  prints sm_90
  omits sm_80
done
