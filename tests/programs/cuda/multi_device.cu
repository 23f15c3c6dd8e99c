// Every device has its own variables, and data travels from one to the next.
#include "mirror.h"

constexpr int n = 64;

__device__ int increment;

__global__ void add(int *data) { data[threadIdx.x] += increment; }

static void kernelsReadAPeersMemory(int *onFirst, int expected) {
  int possible = 0, value = 0;
  CHECK_CUDA(cudaDeviceCanAccessPeer(&possible, 1, 0));
  if (!possible)
    return;
  CHECK_CUDA(cudaSetDevice(1));
  CHECK_CUDA(cudaDeviceEnablePeerAccess(0, 0));
  add<<<1, 1>>>(onFirst);
  CHECK_CUDA(cudaMemcpy(&value, onFirst, sizeof value, cudaMemcpyDefault));
  CHECK_EQ(value, expected);
  CHECK_CUDA(cudaDeviceDisablePeerAccess(0));
}

int main() {
  int count = 0;
  CHECK_CUDA(cudaGetDeviceCount(&count));
  int **buffers = new int *[count];
  for (int device = 0; device < count; ++device) {
    int step = 10 * (device + 1);
    CHECK_CUDA(cudaSetDevice(device));
    CHECK_CUDA(cudaMemcpyToSymbol(increment, &step, sizeof step));
    CHECK_CUDA(cudaMalloc(&buffers[device], n * sizeof(int)));
    CHECK_CUDA(cudaMemset(buffers[device], 0, n * sizeof(int)));
  }

  for (int device = 0; device < count; ++device) {
    CHECK_CUDA(cudaSetDevice(device));
    if (device > 0)
      CHECK_CUDA(cudaMemcpyPeer(buffers[device], device, buffers[device - 1], device - 1,
                                n * sizeof(int)));
    add<<<1, n>>>(buffers[device]);
    CHECK_CUDA(cudaGetLastError());
  }

  int result[n];
  CHECK_CUDA(cudaMemcpy(result, buffers[count - 1], sizeof result, cudaMemcpyDeviceToHost));
  for (int value : result)
    CHECK_EQ(value, 5 * count * (count + 1));

  if (count > 1)
    kernelsReadAPeersMemory(buffers[0], 10 + 20);
  for (int device = 0; device < count; ++device)
    CHECK_CUDA(cudaFree(buffers[device]));
  delete[] buffers;
}
