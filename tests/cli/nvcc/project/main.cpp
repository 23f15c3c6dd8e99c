#include <cstdio>
#include <cuda_runtime.h>

void launch(int *out);
int fromPlugin();

int main() {
  int *device = nullptr;
  int host[2] = {};
  cudaMalloc(&device, sizeof host);
  launch(device);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  std::printf("arch %d, program %d, plugin %d\n", host[0], host[1], fromPlugin());
  return cudaGetLastError();
}
