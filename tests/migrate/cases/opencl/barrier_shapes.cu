// Legal shapes that PoCL 3.1 miscompiles when it optimises. SHAPE picks one, since the way round
// them holds for a whole program.
#include <cstdio>

#ifndef SHAPE
#define SHAPE 1
#endif

__host__ __device__ unsigned mix(unsigned value, unsigned rounds, unsigned key) {
  for (unsigned round = 0; round < rounds; ++round) {
    ++value;
    for (int step = 0; step < 3; ++step)
      value = value * 3 + (value ^ key);
  }
  return value;
}

__global__ void shape(unsigned *out, unsigned n) {
  const unsigned t = threadIdx.x;
  __syncthreads();
#if SHAPE == 1
  if (n % 2 == 1) {
    __syncthreads();
    if (t >= 32) {
      out[t] += 1000;
      if (t % 2)
        out[t] += n;
    }
  }
  out[t] += __syncthreads_count(1);
#else
  out[t] = mix(t, t % 3 + 1, n);
#endif
}

unsigned expected(unsigned t) {
  return SHAPE == 1 ? 64 + (t >= 32 ? 1000 + t % 2 * 5 : 0) : mix(t, t % 3 + 1, 5);
}

int main() {
  unsigned *out;
  cudaMallocManaged(&out, 64 * sizeof(unsigned));
  cudaMemset(out, 0, 64 * sizeof(unsigned));
  shape<<<1, 64>>>(out, 5);
  cudaDeviceSynchronize();
  int wrong = 0;
  for (unsigned t = 0; t < 64; ++t)
    wrong += out[t] != expected(t);
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
