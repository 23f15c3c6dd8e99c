#!/usr/bin/env bash
# The virtual GPU converts 4- and 6-bit floats as NVIDIA's host code does, and multiplies matrices
# of 4-bit and 1-bit integers.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

ptxas --help | grep -q sm_100a || exit 0

cat >narrow.cu <<'EOF'
#include "check.h"
#include <cuda_fp4.h>
#include <mma.h>
using namespace nvcuda::wmma;

__host__ __device__ void convert(int i, unsigned *out) {
  const float special[] = {NAN, INFINITY, -INFINITY, -0.0f, 3e38f, 1e-39f, 1e-38f, 1e-44f};
  const float2 v = {i < 8 ? special[i] : (i - 128) / 16.0f, (i - 100) * (i - 100) / 512.0f};
  out[0] = __nv_cvt_float2_to_fp4x2(v, __NV_E2M1, cudaRoundNearest);
  out[1] = __nv_cvt_float2_to_fp6x2(v, __NV_E2M3, cudaRoundNearest);
  out[2] = __nv_cvt_float2_to_fp6x2(v, __NV_E3M2, cudaRoundNearest);
  out[3] = __nv_cvt_float2_to_e8m0x2(v, __NV_SATFINITE, cudaRoundPosInf);
  out[4] = __nv_cvt_float2_to_e8m0x2(v, __NV_NOSAT, cudaRoundZero);
  out[5] = __builtin_bit_cast(unsigned, __nv_cvt_fp4x2_to_halfraw2(i, __NV_E2M1));
  out[6] = __builtin_bit_cast(unsigned, __nv_cvt_fp6x2_to_halfraw2(i * 129 & 0x3f3f, __NV_E3M2));
  out[7] = __builtin_bit_cast(unsigned, __nv_cvt_e8m0x2_to_bf162raw(i * 256 + 3));
}

__managed__ unsigned converted[256][8];
alignas(32) __managed__ unsigned char left[8][32], right[8][32];
alignas(32) __managed__ int nibbles[8][8], bits[8][8];

__global__ void convertAll() { convert(threadIdx.x, converted[threadIdx.x]); }

template <class T, int K> __global__ void multiply(int *out) {
  fragment<matrix_a, 8, 8, K, T, row_major> a;
  fragment<matrix_b, 8, 8, K, T, col_major> b;
  fragment<accumulator, 8, 8, K, int> sum;
  fill_fragment(sum, 5);
  load_matrix_sync(a, left, 2 * K);
  load_matrix_sync(b, right, 2 * K);
  if constexpr (K == 32)
    mma_sync(sum, a, b, sum);
  else
    bmma_sync(sum, a, b, sum);
  store_matrix_sync(out, sum, 8, mem_row_major);
}

int main() {
  for (int i = 0; i < 256; ++i)
    left[i / 32][i % 32] = i * 37 + i / 7, right[i / 32][i % 32] = i * i + i / 3;
  convertAll<<<1, 256>>>();
  multiply<experimental::precision::s4, 32><<<1, 32>>>(nibbles[0]);
  multiply<experimental::precision::b1, 128><<<1, 32>>>(bits[0]);
  CHECK_CUDA(cudaDeviceSynchronize());
  for (unsigned i = 0, expected[8]; i < 256; ++i) {
    convert(i, expected);
    for (int k = 0; k < 8; ++k)
      CHECK_EQ(converted[i][k], expected[k]);
  }
  for (int i = 0; i < 64; ++i) {
    int products = 5, different = 5;
    for (int k = 0; k < 16; ++k) {
      const signed char a = left[i / 8][k], b = right[i % 8][k];
      products += (a >> 4) * (b >> 4) + (((a & 15) ^ 8) - 8) * (((b & 15) ^ 8) - 8);
      different += __builtin_popcount((a ^ b) & 255);
    }
    CHECK(nibbles[i / 8][i % 8] == products && bits[i / 8][i % 8] == different);
  }
}
EOF
succeeds opencuda -arch=sm_100a -I "$ROOT/tests/include" narrow.cu
for engine in vector thread; do
  OPENCUDA_ENGINE=$engine OPENCUDA_DEVICES=virtual:sm_100 succeeds ./a.out
done
