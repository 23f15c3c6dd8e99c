// Transposes a matrix through shared memory, so that both reads and writes are coalesced.
#include <cstdio>
#include <cuda_runtime.h>

const int TILE_DIM = 32;
const int BLOCK_ROWS = 8;

// Each block moves one tile, and each thread TILE_DIM / BLOCK_ROWS of its elements.
__global__ void transpose(float *out, const float *in, int width, int height) {
  __shared__ float tile[TILE_DIM][TILE_DIM + 1]; // padded against bank conflicts

  int x = blockIdx.x * TILE_DIM + threadIdx.x;
  int y = blockIdx.y * TILE_DIM + threadIdx.y;
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS) {
    if (x < width && y + j < height)
      tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
  }

  __syncthreads();

  // The block's coordinates swap; the thread's do not.
  x = blockIdx.y * TILE_DIM + threadIdx.x;
  y = blockIdx.x * TILE_DIM + threadIdx.y;
  for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS) {
    if (x < height && y + j < width)
      out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
  }
}

static int divUp(int a, int b) { return (a + b - 1) / b; }

int main() {
  const int width = 100, height = 70; // neither is a multiple of the tile
  const size_t bytes = sizeof(float) * width * height;
  float *matrix = new float[width * height];
  float *result = new float[width * height];
  for (int i = 0; i < width * height; ++i)
    matrix[i] = static_cast<float>(i);

  float *dIn = nullptr, *dOut = nullptr;
  cudaMalloc(reinterpret_cast<void **>(&dIn), bytes);
  cudaMalloc(reinterpret_cast<void **>(&dOut), bytes);
  cudaMemcpy(dIn, matrix, bytes, cudaMemcpyHostToDevice);

  dim3 block(TILE_DIM, BLOCK_ROWS);
  dim3 grid(divUp(width, TILE_DIM), divUp(height, TILE_DIM));
  transpose<<<grid, block>>>(dOut, dIn, width, height);
  cudaDeviceSynchronize();
  cudaMemcpy(result, dOut, bytes, cudaMemcpyDeviceToHost);

  int errors = 0;
  for (int row = 0; row < height; ++row)
    for (int col = 0; col < width; ++col)
      errors += result[col * height + row] != matrix[row * width + col];
  std::printf("grid %u x %u, result[1] = %g, %d errors\n", grid.x, grid.y, result[1], errors);

  cudaFree(dIn);
  cudaFree(dOut);
  delete[] matrix;
  delete[] result;
  return errors != 0;
}
