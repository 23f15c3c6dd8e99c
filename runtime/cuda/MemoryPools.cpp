// The pools behind stream-ordered allocation.
#include "runtime/cuda/Entry.h"

using namespace opencuda;
using namespace opencuda::cudart;

namespace {

/// For the calls that name a device and yet need a context.
template <typename Body> cudaError_t withDeviceHandle(int ordinal, Body body) {
  return inContext([&]() -> Status {
    loader::Device *device = nullptr;
    TRY(findDevice(ordinal, device));
    return body(device->handle());
  });
}

} // namespace

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  return withDeviceHandle(
      device, [&](CUdevice handle) { return driver().cuDeviceGetDefaultMemPool(pool, handle); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  return withDeviceHandle(
      device, [&](CUdevice handle) { return driver().cuDeviceGetMemPool(pool, handle); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return withDeviceHandle(
      device, [&](CUdevice handle) { return driver().cuDeviceSetMemPool(handle, pool); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
  return callDriver(&Driver::cuMemPoolCreate, pool, twin<const CUmemPoolProps>(properties));
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return callDriver(&Driver::cuMemPoolDestroy, pool);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t minBytesToKeep) {
  return callDriver(&Driver::cuMemPoolTrimTo, pool, minBytesToKeep);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr, void *value) {
  return callDriver(&Driver::cuMemPoolSetAttribute, pool, CUmemPool_attribute(attr), value);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr, void *value) {
  return callDriver(&Driver::cuMemPoolGetAttribute, pool, CUmemPool_attribute(attr), value);
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *list, size_t count) {
  return callDriver(&Driver::cuMemPoolSetAccess, pool, twin<const CUmemAccessDesc>(list), count);
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location) {
  return callDriver(&Driver::cuMemPoolGetAccess, twin<CUmemAccess_flags>(flags), pool,
                    twin<CUmemLocation>(location));
}
