// Kernels that OpenCL C 1.2 cannot have, beside one that it can. An argument launches one of them.
#include <cstdio>

__constant__ int preset[2] = {20, 22};

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__global__ void recursive(int *data) { *data = fibonacci(*data); }

__global__ void mixed(int *data) {
  __shared__ int copy;
  copy = 1;
  const int *source = data[1] ? &copy : data;
  *data = *source;
}

__global__ void assembly(int *data) { asm("mov.u32 %0, %%laneid;" : "=r"(*data)); }

__global__ void padded(const int *data) { printf("%*d\n", data[0], data[1]); }

// Constant memory is given up for this one.
__global__ void sound(int *data) {
  const int *source = data[1] ? data : preset;
  *data = source[0] + source[1];
}

int main(int count, char **) {
  int *data = nullptr;
  cudaMallocManaged(&data, 2 * sizeof(int));
  data[0] = data[1] = 0;
  sound<<<1, 1>>>(data);
  cudaDeviceSynchronize();
  printf("sound gave %d\n", *data);
  if (count > 1) {
    mixed<<<1, 1>>>(data);
    recursive<<<1, 1>>>(data);
    assembly<<<1, 1>>>(data);
    padded<<<1, 1>>>(data);
  }
  return cudaDeviceSynchronize();
}
