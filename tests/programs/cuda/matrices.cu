// Tensor cores, through wmma and through cp.async, ldmatrix and mma.sync.
#include "mirror.h"

#include <cuda_bf16.h>
#include <mma.h>

constexpr int size = 16;

/// c = a times b, where a is stored by rows and b by columns.
template <typename T> __global__ void withFragments(const T *a, const T *b, float *c) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, size, size, size, T, row_major> left;
  fragment<matrix_b, size, size, size, T, col_major> right;
  fragment<accumulator, size, size, size, float> sum;
  fill_fragment(sum, 0.0f);
  load_matrix_sync(left, a, size);
  load_matrix_sync(right, b, size);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, size, mem_row_major);
}

__device__ unsigned sharedAddress(const void *pointer) { return __cvta_generic_to_shared(pointer); }

/// Each lane brings eight elements.
__device__ void startCopy(half *tile, const half *from) {
  asm volatile(
      "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(sharedAddress(tile + 8 * threadIdx.x)),
      "l"(__cvta_generic_to_global(from + 8 * threadIdx.x))
      : "memory");
}

__global__ void withInstructions(const half *a, const half *b, float *c) {
  __shared__ __align__(16) half tileA[size * size], tileB[size * size];
  startCopy(tileA, a);
  startCopy(tileB, b);
  asm volatile("cp.async.commit_group; cp.async.wait_group 0;" ::: "memory");
  __syncwarp();

  const unsigned lane = threadIdx.x;
  unsigned left[4], right[2];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(left[0]), "=r"(left[1]), "=r"(left[2]), "=r"(left[3])
               : "r"(sharedAddress(tileA + lane % 16 * size + lane / 16 * 8))
               : "memory");
  for (int column = 0; column < size; column += 8) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                 : "=r"(right[0]), "=r"(right[1])
                 : "r"(sharedAddress(tileB + (column + lane % 8) * size + lane / 8 % 2 * 8))
                 : "memory");
    float sum[4] = {};
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
                 "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                 : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]),
                   "r"(right[1]));
    for (int i = 0; i < 4; ++i)
      c[(lane / 4 + i / 2 * 8) * size + column + lane % 4 * 2 + i % 2] = sum[i];
  }
}

// Small integers, so that every product and sum is exact in every format.
static int left(int row, int k) { return (row * 7 + k * 3) % 11 - 5; }
static int right(int k, int column) { return (k * 5 + column * column) % 13 - 6; }

template <typename T> static void multiplies(void (*kernel)(const T *, const T *, float *)) {
  Mirror<T> a(size * size), b(size * size);
  Mirror<float> c(size * size);
  for (int i = 0; i < size * size; ++i) {
    a[i] = T(float(left(i / size, i % size)));
    b[i] = T(float(right(i % size, i / size)));
  }
  kernel<<<1, 32>>>(a.upload(), b.upload(), c.device());
  c.download();
  for (int i = 0; i < size * size; ++i) {
    int expected = 0;
    for (int k = 0; k < size; ++k)
      expected += left(i / size, k) * right(k, i % size);
    CHECK_NEAR(c[i], expected, 0);
  }
}

int main() {
  multiplies(withFragments<half>);
  multiplies(withFragments<__nv_bfloat16>);
  multiplies(withInstructions);
}
