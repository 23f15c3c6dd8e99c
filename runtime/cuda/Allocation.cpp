// Allocating and freeing each kind of memory, and asking what a pointer is.
#include "runtime/cuda/Entry.h"

#include <array>
#include <cstring>

using namespace opencuda::cudart;

namespace {

/// The driver refuses a size of zero, for which the Runtime API gives a null pointer.
template <typename Allocate> cudaError_t allocate(void **pointer, bool isEmpty, Allocate with) {
  return inContext([&]() -> Status {
    if (!pointer)
      return cudaErrorInvalidValue;
    *pointer = nullptr;
    return isEmpty ? CUDA_SUCCESS : with(twin<CUdeviceptr>(pointer));
  });
}

/// Freeing null is no error, and programs use it to create the context early.
template <typename Free> cudaError_t release(void *pointer, Free with) {
  return inContext([&] { return pointer ? with() : CUDA_SUCCESS; });
}

cudaMemoryType memoryType(unsigned driverType, bool isManaged) {
  if (isManaged)
    return cudaMemoryTypeManaged;
  return driverType == CU_MEMORYTYPE_HOST ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
}

} // namespace

cudaError_t cudaMalloc(void **devPtr, size_t size) {
  return allocate(devPtr, size == 0,
                  [&](CUdeviceptr *address) { return driver().cuMemAlloc(address, size); });
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height) {
  if (!pitch)
    return record(cudaErrorInvalidValue);
  *pitch = 0;
  return allocate(devPtr, width == 0 || height == 0, [&](CUdeviceptr *address) {
    constexpr unsigned widestAccess = 16;
    return driver().cuMemAllocPitch(address, pitch, width, height, widestAccess);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pitched, cudaExtent extent) {
  if (!pitched)
    return record(cudaErrorInvalidValue);
  size_t rows = 0;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows))
    return record(cudaErrorMemoryAllocation);
  *pitched = {.xsize = extent.width, .ysize = extent.height};
  return cudaMallocPitch(&pitched->ptr, &pitched->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags) {
  return callDriver(&Driver::cuMemAllocManaged, twin<CUdeviceptr>(devPtr), size, flags);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t stream) {
  return allocate(devPtr, size == 0, [&](CUdeviceptr *address) {
    return driver().cuMemAllocAsync(address, size, stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return allocate(ptr, size == 0, [&](CUdeviceptr *address) {
    return driver().cuMemAllocFromPoolAsync(address, size, pool, stream);
  });
}

cudaError_t cudaHostAlloc(void **host, size_t size, unsigned flags) {
  return allocate(host, size == 0,
                  [&](CUdeviceptr *) { return driver().cuMemHostAlloc(host, size, flags); });
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
  return cudaHostAlloc(ptr, size, cudaHostAllocDefault);
}

cudaError_t cudaFree(void *devPtr) {
  return release(devPtr, [&] { return driver().cuMemFree(deviceAddress(devPtr)); });
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t stream) {
  return release(devPtr, [&] { return driver().cuMemFreeAsync(deviceAddress(devPtr), stream); });
}

cudaError_t cudaFreeHost(void *ptr) {
  return release(ptr, [&] { return driver().cuMemFreeHost(ptr); });
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags) {
  return callDriver(&Driver::cuMemHostRegister, ptr, size, flags);
}

cudaError_t cudaHostUnregister(void *ptr) { return callDriver(&Driver::cuMemHostUnregister, ptr); }

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags) {
  return callDriver(&Driver::cuMemHostGetDevicePointer, twin<CUdeviceptr>(device), host, flags);
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *host) {
  return callDriver(&Driver::cuMemHostGetFlags, flags, host);
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
  size_t unwanted = 0;
  return callDriver(&Driver::cuMemGetInfo, free ? free : &unwanted, total ? total : &unwanted);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *ptr) {
  return inContext([&]() -> Status {
    if (!attributes)
      return cudaErrorInvalidValue;
    // CUDA 12's record ends before `reserved`.
    std::memset(attributes, 0, offsetof(cudaPointerAttributes, reserved));
    unsigned type = 0, isManaged = 0;
    std::array names = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                        CU_POINTER_ATTRIBUTE_HOST_POINTER};
    void *values[] = {&type, &isManaged, &attributes->device, &attributes->devicePointer,
                      &attributes->hostPointer};
    TRY(driver().cuPointerGetAttributes(names.size(), names.data(), values, deviceAddress(ptr)));
    if (type) {
      attributes->type = memoryType(type, isManaged);
    } else {
      attributes->type = cudaMemoryTypeUnregistered;
      attributes->device = cudaInvalidDeviceId;
      attributes->hostPointer = const_cast<void *>(ptr);
    }
    return cudaSuccess;
  });
}
