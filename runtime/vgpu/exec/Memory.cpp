// One reservation holds, in order: the device addresses, which stay inaccessible; the memory behind
// them; the host-visible memory; and the table that kernels translate addresses with.
#include "runtime/vgpu/exec/Memory.h"

#include "runtime/vgpu/exec/RangeAllocator.h"
#include "runtime/vgpu/exec/Translation.h"
#include "runtime/vgpu/jit/Abi.h"
#include "runtime/vgpu/jit/ModuleLayout.h"

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <mutex>
#include <sys/mman.h>

namespace opencuda::vgpu {
namespace {

using Address = std::uint64_t;

constexpr Address regionBytes = Address{1} << jit::regionShift;
constexpr Address arenaBytes = Address{2} << 40;
constexpr Address tableBytes = sizeof(Address) * jit::maxAccessBytes << jit::regionBits;
constexpr Address hugePageBytes = 2 << 20;
constexpr Address userSpaceEnd = Address{1} << 47;
constexpr std::size_t regionCount = userSpaceEnd / regionBytes;
/// Moves an address into the operating system's half, where a fault still reports it.
constexpr Address closedOffset = -userSpaceEnd;

bool remap(Address address, std::size_t bytes, int protection) {
  return mmap(reinterpret_cast<void *>(address), bytes, protection,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) != MAP_FAILED;
}

/// Above user space, where nothing can be mapped, if the process may not reserve that much.
Address reserve() {
  void *start = mmap(nullptr, 3 * arenaBytes + tableBytes + regionBytes, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    return userSpaceEnd;
  return jit::alignUp(reinterpret_cast<Address>(start), regionBytes);
}

class AddressSpace {
public:
  static AddressSpace &instance() {
    [[clang::no_destroy]] static AddressSpace space;
    return space;
  }

  const Address device = reserve();
  const Address backing = device + arenaBytes;
  const Address hostVisible = backing + arenaBytes;
  const Address table = hostVisible + arenaBytes;

  std::optional<Address> map(MemoryKind kind, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    RangeAllocator &ranges = kind == MemoryKind::Device ? deviceRanges_ : hostRanges_;
    const std::optional<Address> address =
        usable_ && bytes < arenaBytes ? ranges.allocate(bytes + hugePageBytes) : std::nullopt;
    if (!address || bytes == 0)
      return address;
    if (!remap(behind(*address), bytes, PROT_READ | PROT_WRITE)) {
      ranges.release(*address);
      return std::nullopt;
    }
    if (kind == MemoryKind::Device)
      madvise(reinterpret_cast<void *>(behind(*address)), bytes, MADV_HUGEPAGE);
    return address;
  }

  void unmap(Address address) {
    const std::lock_guard lock(mutex_);
    if (const auto bytes = (isDevice(address) ? deviceRanges_ : hostRanges_).release(address))
      remap(behind(address), *bytes, PROT_NONE);
  }

  void changeExposure(Address begin, std::size_t bytes, int change) {
    const std::lock_guard lock(mutex_);
    for (Address region = begin / regionBytes;
         usable_ && region < regionCount && region * regionBytes < begin + bytes; ++region) {
      exposures_[region] += change;
      std::atomic_ref(reinterpret_cast<Address *>(table)[region]).store(offsetOf(region));
    }
  }

  bool isDevice(Address address) const { return address - device < arenaBytes; }
  Address behind(Address address) const {
    return isDevice(address) ? address + arenaBytes : address;
  }

private:
  AddressSpace() { changeExposure(0, userSpaceEnd, 0); }

  Address offsetOf(Address region) const {
    const Address start = region * regionBytes;
    if (isDevice(start))
      return arenaBytes;
    return start - hostVisible < arenaBytes || exposures_[region] > 0 ? 0 : closedOffset;
  }

  const bool usable_ =
      device != userSpaceEnd && remap(table, regionCount * sizeof(Address), PROT_READ | PROT_WRITE);
  std::mutex mutex_;
  RangeAllocator deviceRanges_{device + hugePageBytes, arenaBytes - hugePageBytes, hugePageBytes};
  RangeAllocator hostRanges_{hostVisible + hugePageBytes, arenaBytes - hugePageBytes,
                             hugePageBytes};
  int exposures_[regionCount] = {};
};

std::string hex(Address address) {
  char text[24];
  std::snprintf(text, sizeof text, "0x%" PRIx64, address);
  return text;
}

} // namespace

std::optional<DeviceAddress> mapPages(MemoryKind kind, std::size_t bytes) {
  return AddressSpace::instance().map(kind, bytes);
}

void unmapPages(DeviceAddress address) { AddressSpace::instance().unmap(address); }

bool isDeviceAddress(DeviceAddress address) { return AddressSpace::instance().isDevice(address); }

std::byte *hostView(DeviceAddress address) {
  return reinterpret_cast<std::byte *>(AddressSpace::instance().behind(address));
}

void exposeHostMemory(const void *begin, std::size_t bytes) {
  AddressSpace::instance().changeExposure(reinterpret_cast<Address>(begin), bytes, 1);
}

void concealHostMemory(const void *begin, std::size_t bytes) {
  AddressSpace::instance().changeExposure(reinterpret_cast<Address>(begin), bytes, -1);
}

void exposeAllHostMemory() { exposeHostMemory(nullptr, userSpaceEnd); }

const std::int64_t *regionOffsets() {
  return reinterpret_cast<const std::int64_t *>(AddressSpace::instance().table);
}

std::byte *kernelView(DeviceAddress address) {
  return reinterpret_cast<std::byte *>(address + regionOffsets()[address >> jit::regionShift]);
}

Fault explainAccess(std::uint64_t hostAddress) {
  const AddressSpace &space = AddressSpace::instance();
  if (const Address entry = hostAddress - space.table; entry < tableBytes) {
    if (entry / sizeof(Address) % (Address{1} << jit::regionBits) < regionCount)
      return {FaultKind::MisalignedAddress, "misaligned address"};
    return {FaultKind::IllegalAddress, "illegal address, outside the address space"};
  }
  if (const Address shared = hostAddress - jit::badSharedBase; shared >> 32 == 0) {
    if (shared < jit::sharedWindowBytes)
      return {FaultKind::MisalignedAddress, "misaligned shared address " + hex(shared)};
    return {FaultKind::IllegalAddress, "illegal shared address " + hex(shared)};
  }
  if (hostAddress - space.backing < arenaBytes)
    return {FaultKind::IllegalAddress, "illegal address " + hex(hostAddress - arenaBytes) +
                                           " (device memory that is not allocated)"};
  const Address address = hostAddress % userSpaceEnd;
  const bool closed = hostAddress >= closedOffset;
  return {FaultKind::IllegalAddress, "illegal address " + hex(address) +
                                         (address < hugePageBytes ? " (a null pointer)"
                                          : closed ? " (not device memory; is it a host pointer?)"
                                                   : "")};
}

} // namespace opencuda::vgpu
