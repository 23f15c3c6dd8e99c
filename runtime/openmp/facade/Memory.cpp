// Allocations and copies. Addresses are the driver's own, so CUDA code can use them.

#include "runtime/openmp/RegisteredCode.h"
#include "runtime/openmp/facade/Facade.h"

namespace opencuda::openmp::facade {
namespace {

using loader::driver;

CUresult allocate(CUdeviceptr *memory, size_t bytes) {
  const std::string action = "allocate " + std::to_string(bytes) + " bytes";
  // With unified shared memory, the host may use what omp_target_alloc returns.
  if (isHostMemoryRequired())
    return currentGpu().call(action.c_str(), driver().cuMemAllocManaged, memory, bytes,
                             CU_MEM_ATTACH_GLOBAL);
  return currentGpu().call(action.c_str(), driver().cuMemAlloc, memory, bytes);
}

CUresult allocateHost(void **memory, size_t bytes) {
  return currentGpu().call("allocate host memory", driver().cuMemAllocHost, memory, bytes);
}

CUresult allocateManaged(CUdeviceptr *memory, size_t bytes, unsigned flags) {
  return currentGpu().call("allocate managed memory", driver().cuMemAllocManaged, memory, bytes,
                           flags);
}

/// A static destructor may unmap its data after the driver has shut down and freed everything.
template <typename Address> CUresult release(CUresult (*free)(Address), Address memory) {
  const loader::ContextScope scope(currentGpu().context());
  const CUresult status = scope.status() ? scope.status() : free(memory);
  return status == CUDA_ERROR_DEINITIALIZED ? CUDA_SUCCESS
                                            : currentGpu().checked("free memory", status);
}

CUresult releaseDevice(CUdeviceptr memory) { return release(driver().cuMemFree, memory); }
CUresult releaseHost(void *memory) { return release(driver().cuMemFreeHost, memory); }

CUresult copyIn(CUdeviceptr to, const void *from, size_t bytes, CUstream handle) {
  Stream &stream = Stream::of(handle);
  return stream.gpu().call("copy data in", driver().cuMemcpyHtoDAsync, to, from, bytes,
                           stream.real());
}

CUresult copyOut(void *to, CUdeviceptr from, size_t bytes, CUstream handle) {
  Stream &stream = Stream::of(handle);
  return stream.gpu().call("copy data out", driver().cuMemcpyDtoHAsync, to, from, bytes,
                           stream.real());
}

CUresult copyWithin(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream handle) {
  Stream &stream = Stream::of(handle);
  return stream.gpu().call("copy data", driver().cuMemcpyDtoDAsync, to, from, bytes, stream.real());
}

CUresult copyAcross(CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext,
                    size_t bytes, CUstream handle) {
  Stream &stream = Stream::of(handle);
  return stream.gpu().call("copy data to another device", driver().cuMemcpyPeerAsync, to,
                           gpuOf(toContext).context(), from, gpuOf(fromContext).context(), bytes,
                           stream.real());
}

} // namespace

std::vector<Function> memoryFunctions() {
  return {
      PROVIDES(cuMemAlloc, allocate),
      PROVIDES(cuMemAllocHost, allocateHost),
      PROVIDES(cuMemAllocManaged, allocateManaged),
      PROVIDES(cuMemFree, releaseDevice),
      PROVIDES(cuMemFreeHost, releaseHost),
      PROVIDES(cuMemcpyHtoDAsync, copyIn),
      PROVIDES(cuMemcpyDtoHAsync, copyOut),
      PROVIDES(cuMemcpyDtoDAsync, copyWithin),
      PROVIDES(cuMemcpyPeerAsync, copyAcross),
  };
}

} // namespace opencuda::openmp::facade
