// Static and dynamic shared memory, and the block's barriers.
// flags:
// flags: -O0
#include "mirror.h"

constexpr int tile = 8;

__global__ void multiply(const int *a, const int *b, int *c, int n) {
  __shared__ int left[tile][tile], right[tile][tile];
  int row = blockIdx.y * tile + threadIdx.y, column = blockIdx.x * tile + threadIdx.x;
  int sum = 0;
  for (int start = 0; start < n; start += tile) {
    left[threadIdx.y][threadIdx.x] = a[row * n + start + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k)
      sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void reverse(int *data, int n) {
  extern __shared__ int staged[];
  __shared__ int bias;
  if (threadIdx.x == 0)
    bias = 7;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    staged[i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    data[i] = staged[n - 1 - i] + bias;
}

__global__ void vote(int *results) {
  int count = __syncthreads_count(threadIdx.x % 3 == 0);
  int all = __syncthreads_and(threadIdx.x < 99);
  int any = __syncthreads_or(threadIdx.x == 99);
  if (threadIdx.x == 50) {
    results[0] = count;
    results[1] = all != 0;
    results[2] = any != 0;
  }
}

static void tiledProductEqualsTheHosts() {
  constexpr int n = 24;
  Mirror<int> a(n * n), b(n * n), c(n * n);
  for (int i = 0; i < n * n; ++i) {
    a[i] = i % 13 - 6;
    b[i] = i % 7 - 2;
  }
  multiply<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(a.upload(), b.upload(), c.device(), n);
  c.download();
  for (int i = 0; i < n * n; ++i) {
    int expected = 0;
    for (int k = 0; k < n; ++k)
      expected += a[i / n * n + k] * b[k * n + i % n];
    CHECK_EQ(c[i], expected);
  }
}

static void reversesThroughDynamicMemory(int n) {
  Mirror<int> data(n);
  for (int i = 0; i < n; ++i)
    data[i] = 3 * i;
  reverse<<<1, 96, n * sizeof(int)>>>(data.upload(), n);
  data.download();
  for (int i = 0; i < n; ++i)
    CHECK_EQ(data[i], 3 * (n - 1 - i) + 7);
}

static void moreThan48KilobytesNeedAnOptIn() {
  constexpr int bytes = 60 * 1024;
  reverse<<<1, 32, bytes>>>(nullptr, 0);
  CHECK_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  CHECK_CUDA(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  reversesThroughDynamicMemory(bytes / sizeof(int));
}

static void barriersCombinePredicates() {
  Mirror<int> results(3);
  vote<<<1, 100>>>(results.device());
  results.download();
  CHECK_EQ(results[0], 34);
  CHECK_EQ(results[1], 0);
  CHECK_EQ(results[2], 1);
}

int main() {
  tiledProductEqualsTheHosts();
  reversesThroughDynamicMemory(1000);
  moreThan48KilobytesNeedAnOptIn();
  barriersCombinePredicates();
}
