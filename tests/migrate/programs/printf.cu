// Newton's method with a trace from the device. One thread prints at a time, so the order is fixed.
#include <assert.h>
#include <math.h>
#include <stdio.h>

#define VERBOSE 1

#if VERBOSE
#define TRACE(...) printf(__VA_ARGS__)
#else
#define TRACE(...)
#endif

__global__ void hello() {
  if (blockIdx.x == 1 && blockIdx.y == 2 && threadIdx.x == 3)
    printf("Hello from thread %d of block (%u, %u), in a grid of %u x %u\n", threadIdx.x,
           blockIdx.x, blockIdx.y, gridDim.x, gridDim.y);
}

__device__ double squareRoot(double a, bool traced) {
  assert(a > 0);
  double x = a;
  for (int step = 1;; step++) {
    double next = 0.5 * (x + a / x);
    if (traced)
      TRACE("  step %2d: %-10.6f (moved by %.1e)\n", step, next, x - next);
    if (fabs(next - x) < 1e-6)
      return next;
    x = next;
  }
}

__global__ void roots(double *out, int watched) {
  const int i = threadIdx.x;
  out[i] = squareRoot(i + 1, i == watched);
  if (i == watched) {
    long long scaled = out[i] * 1e10;
    printf("%s %c = %.3f, or %lld / 10^10; flags %#06x; 100%% done\n", "root", 'a' + i,
           (float)out[i], scaled, 1u << i);
  }
}

int main() {
  const int n = 16;
  double *d_out, out[n];
  cudaMalloc(&d_out, sizeof out);

  printf("Starting\n");
  hello<<<dim3(2, 3), 4>>>();
  cudaDeviceSynchronize(); // which flushes the device's output

  for (int watched = 1; watched < n; watched += 8) {
    printf("Watching thread %d\n", watched);
    roots<<<1, n>>>(d_out, watched);
    cudaDeviceSynchronize();
  }

  cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
  cudaFree(d_out);
  for (int i = 0; i < n; i++)
    if (!(fabs(out[i] - sqrt(i + 1.0)) < 1e-9))
      return 1;
  printf("Done\n");
  return 0;
}
