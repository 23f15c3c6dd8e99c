// Row statistics with cooperative groups: a tile of 16 threads takes each row of a matrix, and
// the block then finds the largest of its rows' sums.
#include <cooperative_groups.h>
#include <stdio.h>

namespace cg = cooperative_groups;

constexpr int TILE = 16, ROWS_PER_BLOCK = 8, ROWS = 24, COLUMNS = 50;

// Every thread of the tile gets the sum.
__device__ int tileSum(cg::thread_block_tile<TILE> tile, int value) {
  for (int distance = tile.size() / 2; distance > 0; distance /= 2)
    value += tile.shfl_xor(value, distance);
  return value;
}

__global__ void rowStatistics(const int *matrix, int *sums, int *negative, int *blockMax) {
  __shared__ int rowSums[ROWS_PER_BLOCK];
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition<TILE>(block);

  const int localRow = block.thread_rank() / TILE;
  const int row = block.group_index().x * ROWS_PER_BLOCK + localRow;

  int sum = 0;
  bool sawNegative = false;
  for (int c = tile.thread_rank(); c < COLUMNS; c += tile.size()) {
    sum += matrix[row * COLUMNS + c];
    sawNegative |= matrix[row * COLUMNS + c] < 0;
  }
  sum = tileSum(tile, sum);
  const int anyNegative = tile.any(sawNegative);

  if (tile.thread_rank() == 0) {
    sums[row] = rowSums[localRow] = sum;
    negative[row] = anyNegative != 0;
  }
  block.sync();

  if (block.thread_rank() == 0) {
    int best = rowSums[0];
    for (int r = 1; r < ROWS_PER_BLOCK; ++r)
      best = max(best, rowSums[r]);
    blockMax[blockIdx.x] = best;
  }
}

int main() {
  constexpr int blocks = ROWS / ROWS_PER_BLOCK;
  int matrix[ROWS * COLUMNS], results[2 * ROWS + blocks];
  for (int i = 0; i < ROWS * COLUMNS; ++i)
    matrix[i] = i * 13 % 97 - 1;

  int *d_matrix, *d_results;
  cudaMalloc(&d_matrix, sizeof matrix);
  cudaMalloc(&d_results, sizeof results);
  cudaMemcpy(d_matrix, matrix, sizeof matrix, cudaMemcpyHostToDevice);
  rowStatistics<<<blocks, TILE * ROWS_PER_BLOCK>>>(d_matrix, d_results, d_results + ROWS,
                                                   d_results + 2 * ROWS);
  cudaMemcpy(results, d_results, sizeof results, cudaMemcpyDeviceToHost);
  cudaFree(d_matrix);
  cudaFree(d_results);

  int errors = 0, best[blocks] = {};
  for (int row = 0; row < ROWS; ++row) {
    int sum = 0, negative = 0;
    for (int c = 0; c < COLUMNS; ++c) {
      sum += matrix[row * COLUMNS + c];
      negative |= matrix[row * COLUMNS + c] < 0;
    }
    errors += results[row] != sum || results[ROWS + row] != negative;
    if (sum > best[row / ROWS_PER_BLOCK])
      best[row / ROWS_PER_BLOCK] = sum;
  }
  for (int b = 0; b < blocks; ++b) {
    printf("block %d: largest sum %d\n", b, results[2 * ROWS + b]);
    errors += results[2 * ROWS + b] != best[b];
  }
  return errors != 0;
}
