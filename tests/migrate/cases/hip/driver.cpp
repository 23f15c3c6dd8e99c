// The Driver API, in a source that is plain C++.
#include <assert.h>
#include <cuda.h>
#include <stdio.h>

static void check(CUresult result) {
  const char *name = nullptr;
  cuGetErrorName(result, &name);
  assert(name && result == CUDA_SUCCESS);
}

int main() {
  CUdevice device;
  CUcontext context;
  check(cuInit(0));
  check(cuDeviceGet(&device, 0));
  check(cuDevicePrimaryCtxRetain(&context, device));
  check(cuCtxSetCurrent(context));
  int threads = 0;
  check(cuDeviceGetAttribute(&threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, device));

  const unsigned first[3] = {1, 2, 3};
  unsigned last[3];
  CUdeviceptr data;
  CUstream stream;
  check(cuMemAlloc(&data, sizeof first));
  check(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  check(cuMemcpyHtoD(data, first, sizeof first));
  check(cuMemsetD32(data, 9, 2));
  check(cuMemcpyDtoHAsync(last, data, sizeof last, stream));
  check(cuStreamSynchronize(stream));
  check(cuMemFree(data));
  assert(threads == 1024 && last[1] == 9 && last[2] == 3);
  puts("all is well");
}
