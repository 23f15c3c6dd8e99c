// The address space that all virtual devices share. Every function here is thread-safe.
//
// A kernel can reach the pages mapped here and the host memory that has been exposed. Any other
// address ends its launch with an illegal-address fault.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace opencuda::vgpu {

using DeviceAddress = std::uint64_t;

enum class MemoryKind {
  /// The host faults on these addresses; it reaches the bytes through hostView().
  Device,
  /// Pinned or managed memory: one address serves the host and kernels.
  HostVisible,
};

inline constexpr std::size_t pageBytes = 4096;

/// Zeroed pages, which take no memory until touched, with an unmapped gap on either side.
/// Costs a system call, so callers carve small allocations out of larger ones.
std::optional<DeviceAddress> mapPages(MemoryKind kind, std::size_t bytes);

/// Takes back the whole result of one mapPages().
void unmapPages(DeviceAddress address);

/// Whether `address` lies in the range kept for MemoryKind::Device, mapped or not.
bool isDeviceAddress(DeviceAddress address);

/// Where the host finds the byte at `address`. All but device addresses map to themselves.
std::byte *hostView(DeviceAddress address);

/// Lets kernels reach ordinary host memory at its own address, until the matching conceal call.
/// Access is granted in aligned 64 GiB regions, so the neighbours become reachable too.
void exposeHostMemory(const void *begin, std::size_t bytes);
void concealHostMemory(const void *begin, std::size_t bytes);

/// Lets every kernel reach all host memory from now on, as unified shared memory requires.
void exposeAllHostMemory();

} // namespace opencuda::vgpu
