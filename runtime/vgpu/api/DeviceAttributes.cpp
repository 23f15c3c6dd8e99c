#include "runtime/vgpu/api/Device.h"
#include "runtime/vgpu/api/Driver.h"

namespace opencuda::vgpu::api {

/// Any attribute without a row is 0: a feature that the virtual GPU lacks, such as clusters.
/// Clocks, buses and caches are nominal, the same for every device.
int attributeOf(const Device &device, CUdevice_attribute attribute) {
  const targets::Limits &limits = device.limits();
#define ROW(name, value) {CU_DEVICE_ATTRIBUTE_##name, static_cast<int>(value)}
#define IMAGE_LIMIT(name, value)                                                                   \
  ROW(MAXIMUM_TEXTURE##name, value), ROW(MAXIMUM_SURFACE##name, value)
  const std::pair<CUdevice_attribute, int> rows[] = {
      ROW(COMPUTE_CAPABILITY_MAJOR, device.arch().major()),
      ROW(COMPUTE_CAPABILITY_MINOR, device.arch().minor()),
      ROW(MULTIPROCESSOR_COUNT, device.processor->product.multiprocessors),
      ROW(INTEGRATED, device.processor->integrated),
      ROW(PCI_BUS_ID, device.bus()),
      ROW(MULTI_GPU_BOARD_GROUP_ID, device.slot),

      ROW(WARP_SIZE, limits.warpSize),
      ROW(MAX_THREADS_PER_BLOCK, limits.threadsPerBlock),
      ROW(MAX_BLOCK_DIM_X, limits.blockDim[0]),
      ROW(MAX_BLOCK_DIM_Y, limits.blockDim[1]),
      ROW(MAX_BLOCK_DIM_Z, limits.blockDim[2]),
      ROW(MAX_GRID_DIM_X, limits.gridDim[0]),
      ROW(MAX_GRID_DIM_Y, limits.gridDim[1]),
      ROW(MAX_GRID_DIM_Z, limits.gridDim[2]),
      ROW(MAX_THREADS_PER_MULTIPROCESSOR, limits.threadsPerMultiprocessor),
      ROW(MAX_BLOCKS_PER_MULTIPROCESSOR, limits.blocksPerMultiprocessor),
      ROW(MAX_REGISTERS_PER_BLOCK, limits.registersPerMultiprocessor),
      ROW(MAX_REGISTERS_PER_MULTIPROCESSOR, limits.registersPerMultiprocessor),
      ROW(MAX_SHARED_MEMORY_PER_BLOCK, limits.sharedBytesPerBlock),
      ROW(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, limits.optInSharedBytesPerBlock()),
      ROW(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, limits.sharedBytesPerMultiprocessor),
      ROW(RESERVED_SHARED_MEMORY_PER_BLOCK, limits.reservedSharedBytesPerBlock),
      ROW(TOTAL_CONSTANT_MEMORY, limits.constantBytes),
      ROW(MAX_PITCH, maxPitch),
      ROW(TEXTURE_ALIGNMENT, allocationAlignment),
      ROW(SURFACE_ALIGNMENT, allocationAlignment),
      ROW(TEXTURE_PITCH_ALIGNMENT, 32),

      IMAGE_LIMIT(2D_WIDTH, 131072),
      IMAGE_LIMIT(2D_HEIGHT, 65536),
      IMAGE_LIMIT(3D_WIDTH, 16384),
      IMAGE_LIMIT(3D_HEIGHT, 16384),
      IMAGE_LIMIT(3D_DEPTH, 16384),
      IMAGE_LIMIT(1D_LAYERED_WIDTH, 32768),
      IMAGE_LIMIT(1D_LAYERED_LAYERS, 2048),
      IMAGE_LIMIT(2D_LAYERED_WIDTH, 32768),
      IMAGE_LIMIT(2D_LAYERED_HEIGHT, 32768),
      IMAGE_LIMIT(2D_LAYERED_LAYERS, 2048),
      IMAGE_LIMIT(CUBEMAP_WIDTH, 32768),
      IMAGE_LIMIT(CUBEMAP_LAYERED_WIDTH, 32768),
      IMAGE_LIMIT(CUBEMAP_LAYERED_LAYERS, 2046),
      ROW(MAXIMUM_TEXTURE1D_WIDTH, 131072),
      ROW(MAXIMUM_SURFACE1D_WIDTH, 32768),
      ROW(MAXIMUM_TEXTURE1D_LINEAR_WIDTH, 1 << 28),
      ROW(MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH, 32768),
      ROW(MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH, 32768),
      ROW(MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT, 32768),
      ROW(MAXIMUM_TEXTURE2D_GATHER_WIDTH, 32768),
      ROW(MAXIMUM_TEXTURE2D_GATHER_HEIGHT, 32768),
      ROW(MAXIMUM_TEXTURE2D_LINEAR_WIDTH, 131072),
      ROW(MAXIMUM_TEXTURE2D_LINEAR_HEIGHT, 65000),
      ROW(MAXIMUM_TEXTURE2D_LINEAR_PITCH, 2097120),

      ROW(CLOCK_RATE, 1'000'000),
      ROW(MEMORY_CLOCK_RATE, 1'000'000),
      ROW(GLOBAL_MEMORY_BUS_WIDTH, 256),
      ROW(L2_CACHE_SIZE, 4 << 20),
      ROW(MAX_PERSISTING_L2_CACHE_SIZE, device.arch().major() >= 8 ? 3 << 20 : 0),
      ROW(MAX_ACCESS_POLICY_WINDOW_SIZE, device.arch().major() >= 8 ? 128 << 20 : 0),
      ROW(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 2),
      ROW(ASYNC_ENGINE_COUNT, 2),
      ROW(MEM_SYNC_DOMAIN_COUNT, 1),
      ROW(NUMA_ID, -1),
      ROW(HOST_NUMA_ID, -1),

      ROW(GPU_OVERLAP, true),
      ROW(CONCURRENT_KERNELS, true),
      ROW(COOPERATIVE_LAUNCH, true),
      ROW(COMPUTE_PREEMPTION_SUPPORTED, true),
      ROW(STREAM_PRIORITIES_SUPPORTED, true),
      ROW(GLOBAL_L1_CACHE_SUPPORTED, true),
      ROW(LOCAL_L1_CACHE_SUPPORTED, true),
      ROW(UNIFIED_ADDRESSING, true),
      ROW(CAN_MAP_HOST_MEMORY, true),
      ROW(HOST_REGISTER_SUPPORTED, true),
      ROW(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, true),
      ROW(MANAGED_MEMORY, true),
      ROW(CONCURRENT_MANAGED_ACCESS, true),
      ROW(MEMORY_POOLS_SUPPORTED, true),
      ROW(VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, true),
      ROW(CAN_USE_64_BIT_STREAM_MEM_OPS, true),
      ROW(CAN_USE_STREAM_WAIT_VALUE_NOR, true),
  };
#undef IMAGE_LIMIT
#undef ROW
  for (const auto &[name, value] : rows)
    if (name == attribute)
      return value;
  return 0;
}

extern "C" CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute,
                                         CUdevice ordinal) {
  ENTER();
  const Device *device = TRY(findDevice(ordinal));
  TRY(require(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX, "there is no such attribute"));
  return give(value, attributeOf(*device, attribute));
}

} // namespace opencuda::vgpu::api
