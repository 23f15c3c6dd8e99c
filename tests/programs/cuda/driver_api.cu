// flags: -lcuda
// A program that calls the Driver API itself shares its devices and memory with the runtime.
#include "mirror.h"

#include <cuda.h>

constexpr const char *ptx = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry square(.param .u64 values) {
  .reg .u32 %index, %value;
  .reg .u64 %address;
  ld.param.u64 %address, [values];
  mov.u32 %index, %tid.x;
  mad.wide.u32 %address, %index, 4, %address;
  ld.u32 %value, [%address];
  mul.lo.u32 %value, %value, %value;
  st.u32 [%address], %value;
  ret;
})";

__global__ void count(int *values) { values[threadIdx.x] = threadIdx.x; }

int main() {
  int devices = 0, runtimeDevices = -1;
  CHECK_CUDA(cuInit(0));
  CHECK_CUDA(cuDeviceGetCount(&devices));
  CHECK_CUDA(cudaGetDeviceCount(&runtimeDevices));
  CHECK_EQ(devices, runtimeDevices);

  Mirror<int> values(8);
  int *device = values.device();
  count<<<1, 8>>>(device);
  CUmodule module;
  CUfunction square;
  void *arguments[] = {&device};
  CHECK_CUDA(cuModuleLoadData(&module, ptx));
  CHECK_CUDA(cuModuleGetFunction(&square, module, "square"));
  CHECK_CUDA(cuLaunchKernel(square, 1, 1, 1, 8, 1, 1, 0, nullptr, arguments, nullptr));
  values.download();
  for (int i = 0; i < 8; ++i)
    CHECK_EQ(values[i], i * i);
}
