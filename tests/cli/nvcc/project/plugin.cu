__device__ int scaled(int value);

static __managed__ int result;
static __global__ void compute() { result = scaled(7); }

int fromPlugin() {
  compute<<<1, 1>>>();
  return cudaDeviceSynchronize() == cudaSuccess ? result : -1;
}
