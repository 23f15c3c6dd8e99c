// A refused launch leaves the device usable; a kernel that fails does not.
// That kernel's access is bad on purpose.
// checks: race,sync,init,leak
#include "mirror.h"

__global__ void store(int *out) { *out = 42; }
__global__ void __launch_bounds__(64) storeInSmallBlocks(int *out) { *out = 43; }

static void expectRefusal(cudaError_t error) {
  CHECK_EQ(cudaPeekAtLastError(), error);
  CHECK_EQ(cudaGetLastError(), error);
  CHECK_CUDA(cudaGetLastError());
}

static void refusedLaunchesRunNothing() {
  Mirror<int> out(1);
  store<<<1, 1025>>>(out.device());
  expectRefusal(cudaErrorInvalidConfiguration);
  store<<<dim3(1, 65536), 1>>>(out.device());
  expectRefusal(cudaErrorInvalidConfiguration);
  store<<<1, dim3(1, 1, 65)>>>(out.device());
  expectRefusal(cudaErrorInvalidConfiguration);
  store<<<1, 1, 1 << 20>>>(out.device());
  expectRefusal(cudaErrorInvalidConfiguration);
  store<<<1, 1, 49 * 1024>>>(out.device());
  expectRefusal(cudaErrorInvalidValue);
  storeInSmallBlocks<<<1, 128>>>(out.device());
  CHECK(cudaGetLastError() != cudaSuccess);
  out.download();
  CHECK_EQ(out[0], 0);

  store<<<1, 1>>>(out.device());
  out.download();
  CHECK_EQ(out[0], 42);
}

static void aFaultIsSticky() {
  void *memory;
  store<<<1, 1>>>(nullptr);
  CHECK_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  CHECK_EQ(cudaGetLastError(), cudaErrorIllegalAddress);
  CHECK_EQ(cudaMalloc(&memory, 4), cudaErrorIllegalAddress);
  CHECK_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
}

int main() {
  refusedLaunchesRunNothing();
  aFaultIsSticky();
}
