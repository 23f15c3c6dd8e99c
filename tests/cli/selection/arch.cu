// Prints the __CUDA_ARCH__ of the image on each device that is named, or else on every device.
#include <cstdio>
#include <cstdlib>

__global__ void report(int *arch) {
#ifdef __CUDA_ARCH__
  *arch = __CUDA_ARCH__;
#endif
}

static bool runOn(int device) {
  int arch = 0;
  int *onDevice = nullptr;
  cudaSetDevice(device);
  cudaMalloc(&onDevice, sizeof(int));
  report<<<1, 1>>>(onDevice);
  if (const cudaError_t status = cudaGetLastError()) {
    std::printf("device %d: %s\n", device, cudaGetErrorName(status));
    return false;
  }
  cudaMemcpy(&arch, onDevice, sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("device %d: arch %d\n", device, arch);
  return true;
}

int main(int argc, char **argv) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count)) {
    std::printf("%s\n", cudaGetErrorName(status));
    return 1;
  }
  bool passed = true;
  for (int i = 0; i < (argc > 1 ? argc - 1 : count); ++i)
    passed &= runOn(argc > 1 ? static_cast<int>(std::strtol(argv[i + 1], nullptr, 10)) : i);
  return !passed;
}
