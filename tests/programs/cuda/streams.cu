// Streams keep their order, events order one stream after another, and host functions take part.
// flags:
// flags: -DCUDA_API_PER_THREAD_DEFAULT_STREAM
#include "mirror.h"

constexpr int n = 256;

__global__ void affine(int *data, int factor, int offset) {
  data[threadIdx.x] = data[threadIdx.x] * factor + offset;
}

static void addOneOnTheHost(void *data) {
  for (int i = 0; i < n; ++i)
    ++static_cast<int *>(data)[i];
}

static void noteStatus(cudaStream_t, cudaError_t status, void *seen) {
  *static_cast<cudaError_t *>(seen) = status;
}

int main() {
  int least, greatest, *host, *device;
  cudaStream_t first, second;
  cudaEvent_t start, handOver;
  CHECK_CUDA(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  CHECK_CUDA(cudaStreamCreateWithPriority(&first, cudaStreamNonBlocking, least));
  CHECK_CUDA(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, greatest));
  CHECK_CUDA(cudaEventCreate(&start));
  CHECK_CUDA(cudaEventCreate(&handOver));
  CHECK_CUDA(cudaMallocHost(&host, n * sizeof(int)));
  for (int i = 0; i < n; ++i)
    host[i] = i;

  CHECK_CUDA(cudaEventRecord(start, first));
  CHECK_CUDA(cudaMallocAsync(&device, n * sizeof(int), first));
  CHECK_CUDA(cudaLaunchHostFunc(first, addOneOnTheHost, host));
  CHECK_CUDA(cudaMemcpyAsync(device, host, n * sizeof(int), cudaMemcpyHostToDevice, first));
  affine<<<1, n, 0, first>>>(device, 2, 5);
  CHECK_CUDA(cudaEventRecord(handOver, first));

  CHECK_CUDA(cudaStreamWaitEvent(second, handOver));
  affine<<<1, n, 0, second>>>(device, 3, -1);
  CHECK_CUDA(cudaEventRecord(handOver, second));

  cudaError_t seen = cudaErrorUnknown;
  CHECK_CUDA(cudaStreamWaitEvent(nullptr, handOver));
  affine<<<1, n>>>(device, -1, 0);
  CHECK_CUDA(cudaMemcpyAsync(host, device, n * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK_CUDA(cudaFreeAsync(device, nullptr));
  CHECK_CUDA(cudaStreamAddCallback(nullptr, noteStatus, &seen, 0));
  CHECK_CUDA(cudaStreamSynchronize(nullptr));
  CHECK_CUDA(cudaGetLastError());

  CHECK_CUDA(seen);
  for (int i = 0; i < n; ++i)
    CHECK_EQ(host[i], -(((i + 1) * 2 + 5) * 3 - 1));
  float milliseconds = -1;
  CHECK_CUDA(cudaEventElapsedTime(&milliseconds, start, handOver));
  CHECK(milliseconds >= 0);
  CHECK_CUDA(cudaStreamQuery(first));

  CHECK_CUDA(cudaEventDestroy(start));
  CHECK_CUDA(cudaEventDestroy(handOver));
  CHECK_CUDA(cudaStreamDestroy(first));
  CHECK_CUDA(cudaStreamDestroy(second));
  CHECK_CUDA(cudaFreeHost(host));
}
