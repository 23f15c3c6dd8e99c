#pragma once

constexpr int threads = 64;

struct Weights {
  float scale;
  int offsets[2];
};

extern __device__ int bias;
__device__ float weigh(const Weights &weights, const float &x);
__global__ void fromOtherSource(int *out);

// Each source has a copy.
static __device__ inline int halved(int n) { return n / 2; }
