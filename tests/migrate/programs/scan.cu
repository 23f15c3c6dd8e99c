// Exclusive prefix sum of any length: a work-efficient scan within each block, a scan of the
// blocks' totals, and a last pass that adds those back.
#include <stdio.h>
#include <stdlib.h>

// Scans 2 * blockDim.x elements, which must be a power of two.
__global__ void scanBlocks(int *data, int *totals, int n) {
  extern __shared__ int temp[];
  const int tid = threadIdx.x;
  const int size = 2 * blockDim.x;
  const int first = blockIdx.x * size + 2 * tid;

  temp[2 * tid] = first < n ? data[first] : 0;
  temp[2 * tid + 1] = first + 1 < n ? data[first + 1] : 0;

  // Up the tree: partial sums in place.
  for (int stride = 1; stride < size; stride <<= 1) {
    __syncthreads();
    int right = (tid + 1) * 2 * stride - 1;
    if (right < size)
      temp[right] += temp[right - stride];
  }
  __syncthreads();

  if (tid == 0) {
    if (totals)
      totals[blockIdx.x] = temp[size - 1];
    temp[size - 1] = 0;
  }

  // And down again.
  for (int stride = size / 2; stride >= 1; stride >>= 1) {
    __syncthreads();
    int right = (tid + 1) * 2 * stride - 1;
    if (right < size) {
      int left = temp[right - stride];
      temp[right - stride] = temp[right];
      temp[right] += left;
    }
  }
  __syncthreads();

  for (int k = 0; k < 2; k++)
    if (first + k < n)
      data[first + k] = temp[2 * tid + k];
}

__global__ void addOffsets(int *data, const int *offsets, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] += offsets[blockIdx.x];
}

void scan(int *d_data, int n) {
  const int threads = 32, perBlock = 2 * threads;
  int blocks = (n + perBlock - 1) / perBlock;
  if (blocks == 1) {
    scanBlocks<<<1, threads, perBlock * sizeof(int)>>>(d_data, nullptr, n);
    return;
  }
  int *d_totals;
  cudaMalloc((void **)&d_totals, blocks * sizeof(int));
  scanBlocks<<<blocks, threads, perBlock * sizeof(int)>>>(d_data, d_totals, n);
  scan(d_totals, blocks);
  addOffsets<<<blocks, perBlock>>>(d_data, d_totals, n);
  cudaFree(d_totals);
}

int main() {
  const int n = 5001;
  int *values = (int *)malloc(n * sizeof(int));
  for (int i = 0; i < n; i++)
    values[i] = i % 11;

  int *d_values;
  cudaMalloc((void **)&d_values, n * sizeof(int));
  cudaMemcpy(d_values, values, n * sizeof(int), cudaMemcpyHostToDevice);
  scan(d_values, n);
  cudaMemcpy(values, d_values, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_values);

  int running = 0, mistakes = 0;
  for (int i = 0; i < n; i++) {
    mistakes += values[i] != running;
    running += i % 11;
  }
  printf("scan[%d] = %d, mistakes: %d\n", n - 1, values[n - 1], mistakes);
  free(values);
  return mistakes > 0;
}
