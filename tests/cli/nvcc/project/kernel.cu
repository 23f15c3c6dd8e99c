__device__ int scaled(int value);

__global__ void describe(int *out) {
#ifdef __CUDA_ARCH__
  out[0] = __CUDA_ARCH__;
#endif
  out[1] = scaled(5);
}

void launch(int *out) { describe<<<1, 1>>>(out); }
