// Host threads race to the first launch, each with its own device, stream and last error.
#include "mirror.h"

#include <pthread.h>

constexpr int workers = 8, rounds = 25, n = 32;

__global__ void accumulate(long *data, long amount) { data[threadIdx.x] += amount; }

static void *work(void *argument) {
  long id = reinterpret_cast<long>(argument);
  int count, current;
  CHECK_CUDA(cudaGetDeviceCount(&count));
  CHECK_CUDA(cudaSetDevice(id % count));
  Mirror<long> data(n);
  for (int round = 0; round < rounds; ++round) {
    accumulate<<<1, n, 0, cudaStreamPerThread>>>(data.device(), id + round);
    if (id % 2)
      accumulate<<<0, n>>>(nullptr, 0);
    CHECK_EQ(cudaGetLastError(), id % 2 ? cudaErrorInvalidConfiguration : cudaSuccess);
  }
  CHECK_CUDA(cudaStreamSynchronize(cudaStreamPerThread));
  data.download();
  for (int i = 0; i < n; ++i)
    CHECK_EQ(data[i], id * rounds + rounds * (rounds - 1) / 2);
  CHECK_CUDA(cudaGetDevice(&current));
  CHECK_EQ(current, id % count);
  return nullptr;
}

int main() {
  pthread_t threads[workers];
  for (long id = 0; id < workers; ++id)
    CHECK_EQ(pthread_create(&threads[id], nullptr, work, reinterpret_cast<void *>(id)), 0);
  for (pthread_t thread : threads)
    CHECK_EQ(pthread_join(thread, nullptr), 0);
}
