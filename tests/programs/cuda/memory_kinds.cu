// Kernels read and write managed, mapped, registered and pitched memory.
#include "mirror.h"

constexpr int n = 128;

__global__ void addIndex(int *data) { data[threadIdx.x] += threadIdx.x; }

__global__ void addPosition(char *base, size_t pitch) {
  reinterpret_cast<int *>(base + blockIdx.x * pitch)[threadIdx.x] += 100 * blockIdx.x + threadIdx.x;
}

static void bothSidesSeeTheSameData(int *host, int *device) {
  for (int i = 0; i < n; ++i)
    host[i] = 1000 - 3 * i;
  addIndex<<<1, n>>>(device);
  CHECK_CUDA(cudaDeviceSynchronize());
  for (int i = 0; i < n; ++i)
    CHECK_EQ(host[i], 1000 - 2 * i);
}

static void managed() {
  int *data;
  CHECK_CUDA(cudaMallocManaged(&data, n * sizeof(int)));
  bothSidesSeeTheSameData(data, data);
  CHECK_CUDA(cudaFree(data));
}

static void mapped() {
  int *host, *device;
  CHECK_CUDA(cudaHostAlloc(&host, n * sizeof(int), cudaHostAllocMapped));
  CHECK_CUDA(cudaHostGetDevicePointer(&device, host, 0));
  bothSidesSeeTheSameData(host, device);
  CHECK_CUDA(cudaFreeHost(host));
}

static void registered() {
  int *host = static_cast<int *>(aligned_alloc(4096, 4096)), *device;
  CHECK_CUDA(cudaHostRegister(host, 4096, cudaHostRegisterMapped));
  CHECK_CUDA(cudaHostGetDevicePointer(&device, host, 0));
  bothSidesSeeTheSameData(host, device);
  CHECK_CUDA(cudaHostUnregister(host));
  free(host);
}

static void pitched() {
  constexpr int rows = 5, columns = 37;
  int host[rows][columns];
  char *device;
  size_t pitch;
  CHECK_CUDA(cudaMallocPitch(&device, &pitch, sizeof host[0], rows));
  CHECK_CUDA(cudaMemset2D(device, pitch, 1, sizeof host[0], rows));
  addPosition<<<rows, columns>>>(device, pitch);
  CHECK_CUDA(cudaMemcpy2D(host, sizeof host[0], device, pitch, sizeof host[0], rows,
                          cudaMemcpyDeviceToHost));
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column)
      CHECK_EQ(host[row][column], 0x01010101 + 100 * row + column);
  CHECK_CUDA(cudaFree(device));
}

int main() {
  managed();
  mapped();
  registered();
  pitched();
}
