// The memory that the driver knows of, by address.
#pragma once

#include "runtime/vgpu/api/Context.h"

#include <bitset>
#include <map>

namespace opencuda::vgpu::check {
class Region;
} // namespace opencuda::vgpu::check

namespace opencuda::vgpu::api {

enum class Residence { Device, Managed, Pinned, Registered };

/// Caches nothing, so it reserves exactly what is in use.
struct Pool {
  Device *device = nullptr;
  CUmemoryPool handle = nullptr;
  /// 0 for no limit but the device's.
  std::size_t maxBytes = 0;
  std::map<CUmemPool_attribute, std::uint64_t> attributes = {
      {CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES, 1},
      {CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, 1},
      {CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES, 1}};
  std::map<CUdevice, CUmemAccess_flags> access;
  std::uint64_t usedBytes = 0;
};

/// What a program has said of one page of managed memory. It changes no result.
struct PageAdvice {
  bool readMostly = false;
  std::int8_t preferred = CU_DEVICE_INVALID;
  std::int8_t lastPrefetch = CU_DEVICE_INVALID;
  /// Indexed by ordinal + 1, the host being -1.
  std::bitset<maxDevices + 1> accessedBy;
};

/// Queued work holds on to it, and the bytes go with the last holder.
struct Allocation {
  Allocation(Residence residence, DeviceAddress address, std::size_t bytes, Device &device)
      : residence(residence), address(address), bytes(bytes), device(device) {}
  Allocation(const Allocation &) = delete;
  ~Allocation();

  const Residence residence;
  const DeviceAddress address;
  const std::size_t bytes;
  Device &device;
  const std::uint64_t id = nextId();
  /// One of these two is set: memory from a pool belongs to no context.
  const Context *context = nullptr;
  std::shared_ptr<Pool> pool;
  /// It holds a module's variables, and goes when the module does.
  bool ofModule = false;
  /// It is what cuMemSetAccess has opened of a reservation, which owns the pages.
  bool ofReservation = false;
  unsigned hostFlags = 0;
  bool syncMemops = false;
  /// Empty until the first advice.
  std::vector<PageAdvice> advice;
  /// Null without OPENCUDA_CHECK.
  std::shared_ptr<check::Region> region;

  bool onHost() const {
    return residence == Residence::Pinned || residence == Residence::Registered;
  }
  bool holds(DeviceAddress start, std::size_t size) const {
    return start - address <= bytes && size <= bytes - (start - address);
  }
};

using AllocationPointer = std::shared_ptr<Allocation>;

Checked<AllocationPointer> allocate(Device &device, Residence residence, std::size_t bytes);
Checked<AllocationPointer> allocate(const Context &context, Residence residence, std::size_t bytes);
Checked<AllocationPointer> registerHostMemory(const Context &context, void *begin,
                                              std::size_t bytes);
AllocationPointer addReservedRange(Device &device, DeviceAddress address, std::size_t bytes);

/// The allocation that `address` lies in, or null.
AllocationPointer allocationAt(DeviceAddress address);

/// The one allocation that holds the whole range.
Checked<AllocationPointer> findRange(DeviceAddress address, std::size_t bytes);

/// The allocation that cuMemFree or cuMemFreeAsync may free at `address`.
Checked<AllocationPointer> findFreeable(DeviceAddress address);

void removeAllocation(const Allocation &allocation);
void removeAllocations(const Context &context);

inline DeviceAddress addressOf(const void *pointer) {
  return reinterpret_cast<DeviceAddress>(pointer);
}

std::string addressText(DeviceAddress address);

} // namespace opencuda::vgpu::api
