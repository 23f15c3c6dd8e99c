// flags: -lcuda
// A buffer that grows in place, a second view of it, and streams that signal through it.
#include "check.h"

#include <cuda.h>
#include <initializer_list>

__global__ void number(unsigned *values) { values[threadIdx.x] = 10 + threadIdx.x; }

static void streamsSignalThrough(CUdeviceptr flag) {
  CUstream waiter, signaller;
  CHECK_CUDA(cuStreamCreate(&waiter, CU_STREAM_NON_BLOCKING));
  CHECK_CUDA(cuStreamCreate(&signaller, CU_STREAM_NON_BLOCKING));
  CHECK_CUDA(cuMemsetD32(flag, 0, 2));
  CHECK_CUDA(cuCtxSynchronize());
  CHECK_CUDA(cuStreamWriteValue32(signaller, flag, 7, 0));
  CHECK_CUDA(cuStreamWaitValue32(waiter, flag, 5, CU_STREAM_WAIT_VALUE_GEQ));
  CHECK_CUDA(cuMemcpyDtoDAsync(flag + 4, flag, 4, waiter));
  CHECK_CUDA(cuStreamSynchronize(waiter));
  unsigned seen = 0;
  CHECK_CUDA(cuMemcpyDtoH(&seen, flag + 4, sizeof seen));
  CHECK_EQ(seen, 7);
}

int main() {
  CHECK_CUDA(cudaSetDevice(0));
  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t step = 0;
  CHECK_CUDA(cuMemGetAllocationGranularity(&step, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));

  CUdeviceptr base = 0;
  CUmemGenericAllocationHandle pieces[2];
  CHECK_CUDA(cuMemAddressReserve(&base, 3 * step, 0, 0, 0));
  for (auto &piece : pieces)
    CHECK_CUDA(cuMemCreate(&piece, step, &properties, 0));
  // The third part shows the first piece again.
  for (int part : {0, 1, 2}) {
    CHECK_CUDA(cuMemMap(base + part * step, step, 0, pieces[part % 2], 0));
    CHECK_CUDA(cuMemSetAccess(base + part * step, step, &access, 1));
  }
  for (auto piece : pieces)
    CHECK_CUDA(cuMemRelease(piece));

  unsigned seen[4] = {};
  const CUdeviceptr seam = base + 2 * step - sizeof seen / 2;
  number<<<1, 4>>>(reinterpret_cast<unsigned *>(seam));
  CHECK_CUDA(cuMemcpyDtoH(seen, seam, sizeof seen));
  CHECK(seen[0] == 10 && seen[1] == 11 && seen[2] == 12 && seen[3] == 13);
  CHECK_CUDA(cuMemcpyDtoH(seen, base, sizeof seen / 2));
  CHECK(seen[0] == 12 && seen[1] == 13);

  streamsSignalThrough(base);
  for (int part : {0, 1, 2})
    CHECK_CUDA(cuMemUnmap(base + part * step, step));
  CHECK_CUDA(cuMemAddressFree(base, 3 * step));
}
