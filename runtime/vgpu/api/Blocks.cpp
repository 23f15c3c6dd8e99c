#include "runtime/vgpu/api/Blocks.h"

#include "runtime/vgpu/api/Device.h"

#include <bit>
#include <map>
#include <mutex>

namespace opencuda::vgpu::api {
namespace {

constexpr std::size_t slabBytes = 2 << 20;
/// Linux allows a process some 65,000 mappings, so smaller blocks share them.
constexpr std::size_t largestSharedBlock = 256 << 10;

[[clang::no_destroy]] std::mutex mutex;
[[clang::no_destroy]] std::map<std::pair<MemoryKind, std::size_t>, std::vector<DeviceAddress>>
    freeBlocks;

std::size_t sizeClass(std::size_t bytes) {
  return std::bit_ceil(std::max(bytes, allocationAlignment));
}

} // namespace

std::optional<DeviceAddress> takeBlock(MemoryKind kind, std::size_t bytes) {
  if (bytes > largestSharedBlock)
    return mapPages(kind, bytes);
  const std::lock_guard lock(mutex);
  const std::size_t size = sizeClass(bytes);
  std::vector<DeviceAddress> &blocks = freeBlocks[{kind, size}];
  if (blocks.empty()) {
    const auto slab = mapPages(kind, slabBytes);
    if (!slab)
      return std::nullopt;
    for (std::size_t end = slabBytes; end; end -= size)
      blocks.push_back(*slab + end - size);
  }
  const DeviceAddress address = blocks.back();
  blocks.pop_back();
  return address;
}

void returnBlock(MemoryKind kind, DeviceAddress address, std::size_t bytes) {
  if (bytes > largestSharedBlock) {
    unmapPages(address);
    return;
  }
  const std::lock_guard lock(mutex);
  freeBlocks[{kind, sizeClass(bytes)}].push_back(address);
}

} // namespace opencuda::vgpu::api
