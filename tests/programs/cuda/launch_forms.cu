// Each way to launch a kernel gives it the same arguments and geometry.
#include "mirror.h"

constexpr dim3 grid(3, 2, 2), block(4, 3, 2);
constexpr int total = 12 * 24;

__global__ void number(int *out, char factor, double offset) {
  int inGrid = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  int inBlock = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  int id = inGrid * blockDim.x * blockDim.y * blockDim.z + inBlock;
  out[id] = id * factor + offset;
}

template <typename Launch> static void numbersEveryThread(Launch launch) {
  Mirror<int> out(total);
  int *device = out.device();
  char factor = 3;
  double offset = 11;
  void *arguments[] = {&device, &factor, &offset};
  CHECK_CUDA(launch(device, arguments));
  out.download();
  for (int id = 0; id < total; ++id)
    CHECK_EQ(out[id], id * 3 + 11);
}

static void occupancyFitsTheDevice() {
  cudaDeviceProp properties;
  cudaFuncAttributes attributes;
  int blocks = 0, bestGrid = 0, bestBlock = 0;
  CHECK_CUDA(cudaGetDeviceProperties(&properties, 0));
  CHECK_CUDA(cudaFuncGetAttributes(&attributes, number));
  CHECK_EQ(attributes.maxThreadsPerBlock, 1024);
  CHECK_EQ(attributes.sharedSizeBytes, 0);
  CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, number, 256, 0));
  CHECK_EQ(blocks, properties.maxThreadsPerMultiProcessor / 256);
  CHECK_CUDA(cudaOccupancyMaxPotentialBlockSize(&bestGrid, &bestBlock, number));
  CHECK_EQ(bestGrid * bestBlock,
           properties.multiProcessorCount * properties.maxThreadsPerMultiProcessor);
}

int main() {
  numbersEveryThread([](int *out, void **) {
    number<<<grid, block>>>(out, 3, 11);
    return cudaGetLastError();
  });
  numbersEveryThread(
      [](int *, void **arguments) { return cudaLaunchKernel(number, grid, block, arguments); });
  numbersEveryThread([](int *, void **arguments) {
    cudaKernel_t handle;
    CHECK_CUDA(cudaGetKernel(&handle, number));
    return cudaLaunchKernel(handle, grid, block, arguments);
  });
  numbersEveryThread([](int *out, void **) {
    cudaLaunchAttribute priority = {};
    priority.id = cudaLaunchAttributePriority;
    cudaLaunchConfig_t config = {grid, block, 0, nullptr, &priority, 1};
    return cudaLaunchKernelEx(&config, number, out, 3, 11);
  });
  occupancyFitsTheDevice();
}
