// Allocating and freeing device, managed and pinned memory.
#include "runtime/vgpu/api/Checking.h"
#include "runtime/vgpu/api/Stream.h"
#include "runtime/vgpu/api/graph/Capture.h"
#include "runtime/vgpu/api/graph/GraphMemory.h"

#include <sys/mman.h>

namespace opencuda::vgpu::api {
namespace {

CUresult allocateInto(CUdeviceptr *pointer, Residence residence, std::size_t bytes) {
  const ContextPointer context = TRY(currentContext());
  TRY(requireOutput(pointer));
  TRY(mayActOutsideStreams());
  TRY(require(bytes, "an allocation cannot be empty"));
  return give(pointer, TRY(allocate(*context, residence, bytes))->address);
}

/// Freeing waits for the work of the owner and of the caller, which may still use the memory.
/// Pools leave that to the program.
CUresult freeAllocation(const AllocationPointer &allocation) {
  TRY(mayActOutsideStreams());
  const bool isOfGraph = TRY(freeGraphMemory(allocation->address));
  CUresult status = CUDA_SUCCESS;
  if (allocation->context) {
    const ContextPointer caller = TRY(currentContext());
    synchronize(*TRY(findContext(allocation->context->handle, Faulted::Accept)));
    status = synchronize(*caller);
  }
  if (const std::function<void()> freeing = freeingStep(*allocation))
    freeing();
  if (!isOfGraph)
    removeAllocation(*allocation);
  return status;
}

Checked<AllocationPointer> findHostAllocation(const void *pointer) {
  TRY(currentContext());
  AllocationPointer allocation = TRY(findRange(addressOf(pointer), 1));
  TRY(require(allocation->onHost(), "the pointer is not to pinned memory"));
  return allocation;
}

bool isMapped(const void *begin, std::size_t bytes) {
  const DeviceAddress offset = addressOf(begin) % pageBytes;
  return bytes <= ~addressOf(begin) &&
         msync(hostView(addressOf(begin) - offset), offset + bytes, MS_ASYNC) == 0;
}

} // namespace

extern "C" {

CUresult cuMemGetInfo(size_t *freeBytes, size_t *totalBytes) {
  ENTER();
  const Device &device = TRY(currentContext())->device;
  giveIfWanted(freeBytes, device.totalBytes() - device.usedBytes);
  giveIfWanted(totalBytes, device.totalBytes());
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t bytes) {
  ENTER();
  return allocateInto(pointer, Residence::Device, bytes);
}

CUresult cuMemAllocPitch(CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height,
                         unsigned elementBytes) {
  ENTER();
  TRY(require(elementBytes == 4 || elementBytes == 8 || elementBytes == 16,
              "the element size must be 4, 8 or 16"));
  size_t bytes = 0;
  TRY(give(pitch, (width + allocationAlignment - 1) / allocationAlignment * allocationAlignment));
  if (*pitch < width || __builtin_mul_overflow(*pitch, height, &bytes))
    return fail(CUDA_ERROR_OUT_OF_MEMORY, "the size does not fit in 64 bits");
  return allocateInto(pointer, Residence::Device, bytes);
}

CUresult cuMemAllocManaged(CUdeviceptr *pointer, size_t bytes, unsigned flags) {
  ENTER();
  TRY(require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST,
              "managed memory starts attached globally or to the host"));
  return allocateInto(pointer, Residence::Managed, bytes);
}

CUresult cuMemFree(CUdeviceptr pointer) {
  ENTER();
  TRY(currentContext());
  return pointer ? freeAllocation(TRY(findFreeable(pointer))) : CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *bytes, CUdeviceptr pointer) {
  ENTER();
  TRY(currentContext());
  const AllocationPointer allocation = allocationAt(pointer);
  if (!allocation)
    return fail(CUDA_ERROR_NOT_FOUND, addressText(pointer) + " is in no allocation");
  giveIfWanted(base, allocation->address);
  giveIfWanted(bytes, allocation->bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  TRY(requireFlags(flags, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP |
                              CU_MEMHOSTALLOC_WRITECOMBINED));
  TRY(mayActOutsideStreams());
  TRY(give(pointer, nullptr));
  if (!bytes)
    return CUDA_SUCCESS;
  const AllocationPointer allocation = TRY(allocate(*context, Residence::Pinned, bytes));
  // With unified addressing, all pinned memory is mapped.
  allocation->hostFlags = flags | CU_MEMHOSTALLOC_DEVICEMAP;
  return give(pointer, hostView(allocation->address));
}

CUresult cuMemAllocHost(void **pointer, size_t bytes) { return cuMemHostAlloc(pointer, bytes, 0); }

CUresult cuMemFreeHost(void *pointer) {
  ENTER();
  if (!pointer)
    return statusOf(currentContext());
  const AllocationPointer allocation = TRY(findHostAllocation(pointer));
  TRY(require(allocation->residence == Residence::Pinned &&
                  allocation->address == addressOf(pointer),
              "the pointer did not come from cuMemHostAlloc"));
  return freeAllocation(allocation);
}

CUresult cuMemHostRegister(void *pointer, size_t bytes, unsigned flags) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  if (flags & (CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY))
    return unsupported("cuMemHostRegister of read-only or I/O memory");
  TRY(requireFlags(flags, CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP));
  TRY(require(pointer && bytes && isMapped(pointer, bytes), "the range is empty or not mapped"));
  TRY(registerHostMemory(*context, pointer, bytes))->hostFlags =
      flags | CU_MEMHOSTREGISTER_DEVICEMAP;
  return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void *pointer) {
  ENTER();
  TRY(currentContext());
  TRY(require(pointer, "the pointer is null"));
  const AllocationPointer allocation = allocationAt(addressOf(pointer));
  if (!allocation || allocation->residence != Residence::Registered)
    return fail(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, "the memory is not registered");
  TRY(require(allocation->address == addressOf(pointer), "the pointer is not the one registered"));
  return freeAllocation(allocation);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *devicePointer, void *pointer, unsigned flags) {
  ENTER();
  TRY(requireFlags(flags, 0));
  TRY(findHostAllocation(pointer));
  return give(devicePointer, addressOf(pointer));
}

CUresult cuMemHostGetFlags(unsigned *flags, void *pointer) {
  ENTER();
  return give(flags, TRY(findHostAllocation(pointer))->hostFlags);
}
}

} // namespace opencuda::vgpu::api
