// Finds the edges in an image whose rows are padded on the device, and fetches a window of them.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

const int kWidth = 53, kHeight = 37;

__device__ inline const uint8_t *rowOf(const uint8_t *image, size_t pitch, int y) {
  return image + y * pitch;
}

// The Sobel operator. The outermost pixels are left as they are.
__global__ void sobel(const uint8_t *image, size_t imagePitch, short *edges, size_t edgesPitch,
                      int2 size) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x + 1;
  const int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (x >= size.x - 1 || y >= size.y - 1)
    return;

  const uint8_t *above = rowOf(image, imagePitch, y - 1);
  const uint8_t *here = rowOf(image, imagePitch, y);
  const uint8_t *below = rowOf(image, imagePitch, y + 1);
  int gx =
      above[x + 1] - above[x - 1] + 2 * (here[x + 1] - here[x - 1]) + below[x + 1] - below[x - 1];
  int gy = below[x - 1] - above[x - 1] + 2 * (below[x] - above[x]) + below[x + 1] - above[x + 1];

  short *row = (short *)((char *)edges + y * edgesPitch); // a pitch counts bytes
  row[x] = abs(gx) + abs(gy);
}

static uint8_t image[kHeight][kWidth];

static int expectedAt(int x, int y) {
  if (x == 0 || y == 0 || x == kWidth - 1 || y == kHeight - 1)
    return -1;
  int gx = 0, gy = 0;
  for (int d = -1; d <= 1; d++) {
    gx += (2 - abs(d)) * (image[y + d][x + 1] - image[y + d][x - 1]);
    gy += (2 - abs(d)) * (image[y + 1][x + d] - image[y - 1][x + d]);
  }
  return abs(gx) + abs(gy);
}

int main() {
  for (int y = 0; y < kHeight; y++)
    for (int x = 0; x < kWidth; x++)
      image[y][x] = (uint8_t)(x * x + 5 * y);

  uint8_t *d_image;
  short *d_edges;
  size_t imagePitch, edgesPitch;
  cudaMallocPitch((void **)&d_image, &imagePitch, kWidth, kHeight);
  cudaMallocPitch(&d_edges, &edgesPitch, kWidth * sizeof(short), kHeight);
  cudaMemcpy2D(d_image, imagePitch, image, kWidth, kWidth, kHeight, cudaMemcpyHostToDevice);
  cudaMemset2D(d_edges, edgesPitch, 0xff, kWidth * sizeof(short), kHeight);

  const dim3 block(16, 16), grid((kWidth + 15) / 16, (kHeight + 15) / 16);
  sobel<<<grid, block>>>(d_image, imagePitch, d_edges, edgesPitch, make_int2(kWidth, kHeight));

  // Only the bottom right corner is wanted.
  const int left = 20, top = 10, columns = kWidth - left, rows = kHeight - top;
  short window[rows][columns];
  const char *corner = (const char *)d_edges + top * edgesPitch + left * sizeof(short);
  cudaMemcpy2D(window, sizeof(window[0]), corner, edgesPitch, sizeof(window[0]), rows,
               cudaMemcpyDeviceToHost);
  cudaFree(d_image);
  cudaFree(d_edges);

  long total = 0;
  int mismatches = 0;
  for (int y = 0; y < rows; y++) {
    for (int x = 0; x < columns; x++) {
      total += window[y][x];
      mismatches += window[y][x] != expectedAt(left + x, top + y);
    }
  }
  printf("total %ld, mismatches %d\n", total, mismatches);
  return mismatches ? EXIT_FAILURE : EXIT_SUCCESS;
}
