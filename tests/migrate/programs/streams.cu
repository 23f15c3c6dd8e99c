// A pipeline: chunks go up, through two kernels and back down, each on one of three streams.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define gpuErrchk(answer) gpuAssert((answer), __FILE__, __LINE__)
inline void gpuAssert(cudaError_t code, const char *file, int line) {
  if (code != cudaSuccess) {
    fprintf(stderr, "GPU error: %s at %s:%d\n", cudaGetErrorString(code), file, line);
    exit(1);
  }
}

__global__ void fillTable(int *table) { table[threadIdx.x] = threadIdx.x * threadIdx.x; }

__global__ void scale(int *data, int factor, int n) {
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  if (i < n)
    data[i] *= factor;
}

__global__ void addTable(int *data, const int *table, int n) {
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  if (i < n)
    data[i] += table[i % 16];
}

int main() {
  constexpr int nStreams = 3, nChunks = 6, chunk = 1008, n = nChunks * chunk;
  constexpr size_t chunkBytes = chunk * sizeof(int);

  // Only pinned memory is copied asynchronously.
  int *input, *output, *device, *table;
  gpuErrchk(cudaMallocHost((void **)&input, n * sizeof(int)));
  gpuErrchk(cudaHostAlloc((void **)&output, n * sizeof(int), cudaHostAllocDefault));
  gpuErrchk(cudaMalloc((void **)&device, n * sizeof(int)));
  gpuErrchk(cudaMalloc((void **)&table, 16 * sizeof(int)));
  for (int i = 0; i < n; ++i)
    input[i] = i;

  cudaStream_t setup, streams[nStreams];
  gpuErrchk(cudaStreamCreateWithFlags(&setup, cudaStreamNonBlocking));
  for (int s = 0; s < nStreams; ++s)
    gpuErrchk(cudaStreamCreate(&streams[s]));

  cudaEvent_t start, stop, tableReady;
  gpuErrchk(cudaEventCreate(&start));
  gpuErrchk(cudaEventCreate(&stop));
  gpuErrchk(cudaEventCreateWithFlags(&tableReady, cudaEventDisableTiming));

  gpuErrchk(cudaEventRecord(start));
  fillTable<<<1, 16, 0, setup>>>(table);
  gpuErrchk(cudaEventRecord(tableReady, setup));

  for (int c = 0; c < nChunks; ++c) {
    cudaStream_t stream = streams[c % nStreams];
    int offset = c * chunk;
    gpuErrchk(cudaMemcpyAsync(&device[offset], &input[offset], chunkBytes, cudaMemcpyHostToDevice,
                              stream));
    scale<<<(chunk + 127) / 128, 128, 0, stream>>>(device + offset, 3, chunk);
    gpuErrchk(cudaStreamWaitEvent(stream, tableReady, 0)); // the next kernel reads the table
    addTable<<<(chunk + 127) / 128, 128, 0, stream>>>(device + offset, table, chunk);
    gpuErrchk(cudaMemcpyAsync(output + offset, device + offset, chunkBytes, cudaMemcpyDeviceToHost,
                              stream));
  }
  for (int s = 0; s < nStreams; ++s)
    gpuErrchk(cudaStreamSynchronize(streams[s]));

  float ms = -1;
  gpuErrchk(cudaEventRecord(stop, nullptr));
  gpuErrchk(cudaEventSynchronize(stop));
  gpuErrchk(cudaEventElapsedTime(&ms, start, stop));
  bool ok = ms >= 0 && cudaEventQuery(tableReady) == cudaSuccess;

  for (int i = 0; i < n; ++i)
    ok = ok && output[i] == 3 * i + (i % 16) * (i % 16);
  printf("last = %d: %s\n", output[n - 1], ok ? "ok" : "wrong");

  for (int s = 0; s < nStreams; ++s)
    cudaStreamDestroy(streams[s]);
  cudaStreamDestroy(setup);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  cudaEventDestroy(tableReady);
  cudaFreeHost(input);
  cudaFreeHost(output);
  cudaFree(device);
  cudaFree(table);
  return ok ? 0 : 1;
}
