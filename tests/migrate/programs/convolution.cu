// Filters an image with a 5 x 5 mask that is kept in constant memory.
#include <cuda.h>
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>

#define RADIUS 2
#define MASK_WIDTH (2 * RADIUS + 1)
#define W 45
#define H 30

struct Levels {
  float gain;
  float bias;
};

__constant__ float c_mask[MASK_WIDTH][MASK_WIDTH];
__constant__ Levels c_levels;
__constant__ int c_size[2] = {W, H};

// Pixels beyond the border repeat the nearest one.
__host__ __device__ int clampTo(int v, int size) { return v < 0 ? 0 : v >= size ? size - 1 : v; }

__device__ float pixel(const float *image, int x, int y) {
  return image[clampTo(y, c_size[1]) * c_size[0] + clampTo(x, c_size[0])];
}

__global__ void convolve(const float *image, float *result) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < c_size[0] && y < c_size[1]) {
    float sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
      for (int dx = -RADIUS; dx <= RADIUS; dx++)
        sum += c_mask[dy + RADIUS][dx + RADIUS] * pixel(image, x + dx, y + dy);
    result[y * c_size[0] + x] = sum * c_levels.gain + c_levels.bias;
  }
}

float image[H][W], result[H][W];

int main() {
  float mask[MASK_WIDTH][MASK_WIDTH];
  for (int i = 0; i < MASK_WIDTH; i++)
    for (int j = 0; j < MASK_WIDTH; j++)
      mask[i][j] = (1 + i + 2 * j) / 64.0f;
  for (int y = 0; y < H; y++)
    for (int x = 0; x < W; x++)
      image[y][x] = (x * y + 3 * x) % 19;

  Levels levels = {0.5f, 10.0f};
  cudaMemcpyToSymbol(c_mask, mask, sizeof(mask));
  cudaMemcpyToSymbol(c_levels, &levels, sizeof(Levels), 0, cudaMemcpyHostToDevice);

  // Change the centre's weight alone.
  mask[RADIUS][RADIUS] = 2.0f;
  cudaMemcpyToSymbol(c_mask, &mask[RADIUS][RADIUS], sizeof(float),
                     (RADIUS * MASK_WIDTH + RADIUS) * sizeof(float));

  float *d_image, *d_result;
  cudaMalloc(&d_image, sizeof(image));
  cudaMalloc(&d_result, sizeof(result));
  cudaMemcpy(d_image, image, sizeof(image), cudaMemcpyHostToDevice);
  convolve<<<dim3((W + 15) / 16, (H + 7) / 8), dim3(16, 8)>>>(d_image, d_result);
  cudaMemcpy(result, d_result, sizeof(result), cudaMemcpyDeviceToHost);
  cudaFree(d_image);
  cudaFree(d_result);

  int bad = 0;
  for (int y = 0; y < H; y++) {
    for (int x = 0; x < W; x++) {
      float sum = 0;
      for (int i = 0; i < MASK_WIDTH; i++)
        for (int j = 0; j < MASK_WIDTH; j++)
          sum += mask[i][j] * image[clampTo(y + i - RADIUS, H)][clampTo(x + j - RADIUS, W)];
      bad += !(fabsf(result[y][x] - (sum * levels.gain + levels.bias)) < 1e-3f);
    }
  }
  printf("corner %.4f, middle %.4f, bad pixels %d\n", result[0][0], result[H / 2][W / 2], bad);
  return bad != 0;
}
