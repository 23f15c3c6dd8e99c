#include "runtime/vgpu/api/Allocation.h"

#include <algorithm>
#include <cstring>

namespace opencuda::vgpu::api {
namespace {

struct Query {
  const Allocation &allocation;
  CUdeviceptr pointer;
};

struct Attribute {
  CUpointer_attribute name;
  std::size_t bytes;
  std::uint64_t (*read)(const Query &);
};

#define ROW(name, Type, value)                                                                     \
  {CU_POINTER_ATTRIBUTE_##name, sizeof(Type), [](const Query &query) -> std::uint64_t {            \
     [[maybe_unused]] const auto &[allocation, pointer] = query;                                   \
     return value;                                                                                 \
   }}
constexpr Attribute attributes[] = {
    ROW(CONTEXT, void *, allocation.context ? addressOf(allocation.context->handle) : 0),
    ROW(MEMORY_TYPE, unsigned, allocation.onHost() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE),
    ROW(DEVICE_POINTER, CUdeviceptr, pointer),
    ROW(HOST_POINTER, void *, allocation.residence == Residence::Device ? 0 : pointer),
    ROW(SYNC_MEMOPS, unsigned, allocation.syncMemops),
    ROW(BUFFER_ID, unsigned long long, allocation.id),
    ROW(IS_MANAGED, unsigned, allocation.residence == Residence::Managed),
    ROW(DEVICE_ORDINAL, int, allocation.device.ordinal),
    ROW(IS_LEGACY_CUDA_IPC_CAPABLE, bool, false),
    ROW(RANGE_START_ADDR, CUdeviceptr, allocation.address),
    ROW(RANGE_SIZE, size_t, allocation.bytes),
    ROW(MAPPED, bool, true),
    ROW(ALLOWED_HANDLE_TYPES, CUmemAllocationHandleType, CU_MEM_HANDLE_TYPE_NONE),
    ROW(IS_GPU_DIRECT_RDMA_CAPABLE, bool, false),
    ROW(ACCESS_FLAGS, unsigned, CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE),
    ROW(MEMPOOL_HANDLE, void *, allocation.pool ? addressOf(allocation.pool->handle) : 0),
    ROW(MAPPING_SIZE, size_t, allocation.bytes),
    ROW(MAPPING_BASE_ADDR, CUdeviceptr, allocation.address),
    ROW(MEMORY_BLOCK_ID, unsigned long long, allocation.id),
    ROW(IS_HW_DECOMPRESS_CAPABLE, bool, false),
};
#undef ROW

/// Without an allocation, every attribute has its null value.
CUresult giveAttribute(void *data, CUpointer_attribute name, const Allocation *allocation,
                       CUdeviceptr pointer) {
  const Attribute *attribute = std::ranges::find(attributes, name, &Attribute::name);
  TRY(require(attribute != std::end(attributes), "pointers have no such attribute"));
  TRY(requireOutput(data));
  const std::int64_t null = name == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL ? CU_DEVICE_INVALID : 0;
  const std::uint64_t value = allocation ? attribute->read({*allocation, pointer}) : null;
  std::memcpy(data, &value, attribute->bytes);
  return CUDA_SUCCESS;
}

} // namespace

extern "C" {

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute name, CUdeviceptr pointer) {
  ENTER();
  const AllocationPointer allocation = TRY(findRange(pointer, 1));
  TRY(require(name != CU_POINTER_ATTRIBUTE_HOST_POINTER ||
                  allocation->residence != Residence::Device,
              "the host cannot reach device memory"));
  return giveAttribute(data, name, allocation.get(), pointer);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *names, void **data,
                                CUdeviceptr pointer) {
  ENTER();
  TRY(require(count && names && data, "no attribute is asked for"));
  const AllocationPointer allocation = allocationAt(pointer);
  for (unsigned index = 0; index < count; ++index)
    TRY(giveAttribute(data[index], names[index], allocation.get(), pointer));
  return CUDA_SUCCESS;
}

CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute name, CUdeviceptr pointer) {
  ENTER();
  TRY(require(value && name == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, "that attribute cannot be set"));
  TRY(findRange(pointer, 1))->syncMemops = *static_cast<const char *>(value) != 0;
  return CUDA_SUCCESS;
}
}

} // namespace opencuda::vgpu::api
