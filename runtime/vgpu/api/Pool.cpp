// Stream-ordered memory and its pools.
#include "runtime/vgpu/api/Checking.h"
#include "runtime/vgpu/api/Stream.h"
#include "runtime/vgpu/api/graph/Capture.h"
#include "runtime/vgpu/api/graph/GraphMemory.h"

namespace opencuda::vgpu::api {
namespace {

using PoolPointer = std::shared_ptr<Pool>;

[[clang::no_destroy]] Handles<CUmemoryPool, Pool> pools("memory pool", CUDA_ERROR_INVALID_VALUE);

CUmemoryPool createPool(Device &device, std::size_t maxBytes) {
  const auto pool = std::make_shared<Pool>(Pool{.device = &device, .maxBytes = maxBytes});
  pool->access[device.ordinal] = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
  return pool->handle = pools.add(pool);
}

CUmemoryPool defaultPool(Device &device) {
  if (!device.defaultPool)
    device.defaultPool = createPool(device, 0);
  return device.defaultPool;
}

CUmemoryPool currentPool(Device &device) {
  return device.currentPool ? device.currentPool : defaultPool(device);
}

Checked<Device *> deviceAt(const CUmemLocation *location) {
  TRY(require(location, "the location is null"));
  if (location->type != CU_MEM_LOCATION_TYPE_DEVICE)
    return unsupported("memory pools in or for the host");
  return findDevice(location->id);
}

CUresult allocateFrom(CUdeviceptr *pointer, std::size_t bytes, CUmemoryPool handle,
                      Stream &stream) {
  const PoolPointer pool = TRY(pools.find(handle));
  TRY(give(pointer, 0));
  if (!bytes)
    return CUDA_SUCCESS;
  if (stream.capture) {
    const CUmemPoolProps properties = {
        .allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
        .location = {CU_MEM_LOCATION_TYPE_DEVICE, pool->device->ordinal}};
    CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC,
                              .alloc = {.poolProps = properties, .bytesize = bytes}};
    TRY(captureNode(stream, node));
    return give(pointer, node.alloc.dptr);
  }
  if (pool->maxBytes && bytes > pool->maxBytes - pool->usedBytes)
    return fail(CUDA_ERROR_OUT_OF_MEMORY, "the pool has reached its maximum size");
  const AllocationPointer allocation = TRY(allocate(*pool->device, Residence::Device, bytes));
  allocation->pool = pool;
  if (std::function<void()> step = allocationStep(*allocation))
    enqueue(stream, std::move(step));
  pool->usedBytes += bytes;
  for (const auto mark : {CU_MEMPOOL_ATTR_USED_MEM_HIGH, CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH})
    pool->attributes[mark] = std::max(pool->attributes[mark], pool->usedBytes);
  return give(pointer, allocation->address);
}

bool isSwitch(CUmemPool_attribute attribute) {
  return attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
}

bool isCurrentSize(CUmemPool_attribute attribute) {
  return attribute == CU_MEMPOOL_ATTR_USED_MEM_CURRENT ||
         attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT;
}

CUresult requirePoolAttribute(CUmemPool_attribute attribute, const void *value) {
  return require(value && attribute >= CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES &&
                     attribute <= CU_MEMPOOL_ATTR_USED_MEM_HIGH,
                 "pools have no such attribute, or its value is null");
}

} // namespace

extern "C" {

CUresult cuMemAllocAsync(CUdeviceptr *pointer, size_t bytes, CUstream handle) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle, StreamUse::Capturable));
  return allocateFrom(pointer, bytes, currentPool(stream->context->device), *stream);
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *pointer, size_t bytes, CUmemoryPool pool,
                                 CUstream handle) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle, StreamUse::Capturable));
  return allocateFrom(pointer, bytes, pool, *stream);
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream handle) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle, StreamUse::Capturable));
  if (!pointer)
    return CUDA_SUCCESS;
  if (stream->capture) {
    CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_MEM_FREE, .free = {pointer}};
    return captureNode(*stream, node);
  }
  const AllocationPointer allocation = TRY(findFreeable(pointer));
  if (!TRY(freeGraphMemory(pointer)))
    removeAllocation(*allocation);
  // The bytes last until the stream has come this far.
  enqueue(*stream, [allocation, step = freeingStep(*allocation)] {
    if (step)
      step();
  });
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
  ENTER();
  return give(pool, defaultPool(*TRY(findDevice(device))));
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
  ENTER();
  return give(pool, currentPool(*TRY(findDevice(device))));
}

CUresult cuDeviceSetMemPool(CUdevice ordinal, CUmemoryPool pool) {
  ENTER();
  Device *device = TRY(findDevice(ordinal));
  const Device *owner = TRY(pools.find(pool))->device;
  TRY(require(owner == device, "the pool is another device's"));
  device->currentPool = pool;
  return CUDA_SUCCESS;
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
  ENTER();
  TRY(requireOutput(pool));
  TRY(require(properties && properties->allocType != CU_MEM_ALLOCATION_TYPE_INVALID,
              "the pool has no allocation type"));
  if (properties->allocType != CU_MEM_ALLOCATION_TYPE_PINNED || properties->handleTypes)
    return unsupported("managed or exportable memory pools");
  return give(pool, createPool(*TRY(deviceAt(&properties->location)), properties->maxSize));
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  ENTER();
  Device *device = TRY(pools.find(pool))->device;
  TRY(require(pool != device->defaultPool, "a device's default pool cannot be destroyed"));
  if (pool == device->currentPool)
    device->currentPool = nullptr;
  pools.remove(pool);
  return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t) {
  ENTER();
  return statusOf(pools.find(pool));
}

CUresult cuMemPoolGetAttribute(CUmemoryPool handle, CUmemPool_attribute attribute, void *value) {
  ENTER();
  const PoolPointer pool = TRY(pools.find(handle));
  TRY(requirePoolAttribute(attribute, value));
  if (isSwitch(attribute))
    return give(static_cast<int *>(value), pool->attributes[attribute]);
  return give(static_cast<cuuint64_t *>(value),
              isCurrentSize(attribute) ? pool->usedBytes : pool->attributes[attribute]);
}

CUresult cuMemPoolSetAttribute(CUmemoryPool handle, CUmemPool_attribute attribute, void *value) {
  ENTER();
  const PoolPointer pool = TRY(pools.find(handle));
  TRY(requirePoolAttribute(attribute, value));
  TRY(require(!isCurrentSize(attribute), "that attribute cannot be set"));
  const std::uint64_t wanted =
      isSwitch(attribute) ? *static_cast<int *>(value) != 0 : *static_cast<cuuint64_t *>(value);
  const bool isMark = attribute > CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
  TRY(require(!isMark || !wanted, "a high-water mark can only be reset to 0"));
  pool->attributes[attribute] = isMark ? pool->usedBytes : wanted;
  return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAccess(CUmemoryPool handle, const CUmemAccessDesc *grants, size_t count) {
  ENTER();
  const PoolPointer pool = TRY(pools.find(handle));
  TRY(require(grants || !count, "the list is null"));
  for (const CUmemAccessDesc &grant : std::span(grants, count)) {
    const Device *device = TRY(deviceAt(&grant.location));
    if (device == pool->device ? grant.flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                               : grant.flags && !device->canAccess(*pool->device))
      return fail(CUDA_ERROR_INVALID_DEVICE, "that device cannot have that access to the pool");
    pool->access[device->ordinal] = grant.flags;
  }
  return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool handle,
                            CUmemLocation *location) {
  ENTER();
  const PoolPointer pool = TRY(pools.find(handle));
  return give(flags, pool->access[TRY(deviceAt(location))->ordinal]);
}
}

} // namespace opencuda::vgpu::api
