// A device's properties, under the names that the program knows them by.
#pragma once

#include "sycl_kernels.h"
#include "sycl_versions.h"

#include <algorithm>

#ifdef __SYCL_DEVICE_ONLY__
#define OPENCUDA_DEVICE_ARCH OPENCUDA_ARCH
#endif
#define OPENCUDA_VERSION_MAJOR (OPENCUDA_RUNTIME_VERSION / 1000)
#define OPENCUDA_VERSION_MINOR (OPENCUDA_RUNTIME_VERSION % 1000 / 10)

namespace opencuda {

enum compute_mode { shared_mode, exclusive_mode, prohibited_mode, exclusive_process_mode };

struct device_properties {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  int multiProcessorCount, clockRate, l2CacheSize, ECCEnabled;
  int managedMemory, concurrentManagedAccess, pageableMemoryAccess, canMapHostMemory;
  int maxThreadsPerBlock, maxThreadsDim[3];
  int maxGridSize[3] = {INT_MAX, max_grid_rows, max_grid_rows};
  int warpSize = warp_size, unifiedAddressing = 1, cooperativeLaunch = 0, computeMode = shared_mode;

  // SYCL has no query for these.
  int major = OPENCUDA_ARCH / 100, minor = OPENCUDA_ARCH % 100 / 10;
  int maxThreadsPerMultiProcessor = 1024, maxBlocksPerMultiProcessor = 16;
  int regsPerBlock = 65536, regsPerMultiprocessor = 65536;
  size_t totalConstMem = 65536;
  int concurrentKernels = 1, asyncEngineCount = 1, deviceOverlap = 1, integrated = 0;
  int memoryBusWidth = 0, memoryClockRate = 0;
};

inline status get_properties(device_properties *to, int index) {
  if (index < 0 || index >= device_count())
    return detail::fail(invalid_device);
  namespace info = sycl::info::device;
  const sycl::device &device = detail::platform().devices[index];
  *to = {};
  device.get_info<info::name>().copy(to->name, sizeof to->name - 1);
  to->totalGlobalMem = device.get_info<info::global_mem_size>();
  to->sharedMemPerBlock = to->sharedMemPerBlockOptin = to->sharedMemPerMultiprocessor =
      device.get_info<info::local_mem_size>();
  to->multiProcessorCount = device.get_info<info::max_compute_units>();
  to->clockRate = device.get_info<info::max_clock_frequency>() * 1000;
  to->l2CacheSize = device.get_info<info::global_mem_cache_size>();
  to->ECCEnabled = device.get_info<info::error_correction_support>();
  to->managedMemory = device.has(sycl::aspect::usm_shared_allocations);
  to->concurrentManagedAccess = device.has(sycl::aspect::usm_atomic_shared_allocations);
  to->pageableMemoryAccess = device.has(sycl::aspect::usm_system_allocations);
  to->canMapHostMemory = device.has(sycl::aspect::usm_host_allocations);
  to->maxThreadsPerBlock = to->maxThreadsDim[0] = to->maxThreadsDim[1] =
      std::min<size_t>(max_block_size, device.get_info<info::max_work_group_size>());
  to->maxThreadsDim[2] = max_block_depth;
  return success;
}

template <typename Field> status get_property(int *to, Field device_properties::*field, int index) {
  device_properties properties;
  const status result = get_properties(&properties, index);
  if (result == success)
    *to = properties.*field;
  return result;
}

/// SYCL does not tell how much is in use.
inline status get_memory_size(size_t *free, size_t *total) {
  return SYCL_STATUS(*free = *total =
                         queue().get_device().get_info<sycl::info::device::global_mem_size>());
}

/// A shape that fills the device, whatever the kernel.
inline status suggest_launch(int *groups, int *size, int limit = 0) {
  *size = limit > 0 ? std::min(limit, 256) : 256;
  return get_property(groups, &device_properties::multiProcessorCount, current_device());
}

inline int groups_per_compute_unit(int size) {
  const device_properties limits{};
  return std::min(limits.maxThreadsPerMultiProcessor / size, limits.maxBlocksPerMultiProcessor);
}

} // namespace opencuda
