#include "runtime/vgpu/exec/RangeAllocator.h"

#include <algorithm>

namespace opencuda::vgpu {

RangeAllocator::RangeAllocator(std::uint64_t begin, std::uint64_t bytes, std::uint64_t granule)
    : granule_(granule) {
  addFree(begin, bytes / granule * granule);
}

void RangeAllocator::addFree(std::uint64_t address, std::uint64_t bytes) {
  if (bytes == 0)
    return;
  free_.emplace(address, bytes);
  freeBySize_.emplace(bytes, address);
}

std::uint64_t RangeAllocator::removeFree(Ranges::iterator range) {
  const auto [address, bytes] = *range;
  freeBySize_.erase({bytes, address});
  free_.erase(range);
  return bytes;
}

std::optional<std::uint64_t> RangeAllocator::allocate(std::uint64_t bytes,
                                                      std::uint64_t alignment) {
  const std::uint64_t slack = alignment > granule_ ? alignment - granule_ : 0;
  const auto fit = freeBySize_.lower_bound({std::max<std::uint64_t>(bytes, 1) + slack, 0});
  if (fit == freeBySize_.end() || bytes + slack < bytes)
    return std::nullopt;
  const std::uint64_t start = fit->second;
  const std::uint64_t skipped = slack ? -start % alignment : 0;
  const std::uint64_t address = start + skipped;
  const std::uint64_t taken =
      (std::max<std::uint64_t>(bytes, 1) + granule_ - 1) / granule_ * granule_;
  addFree(address + taken, removeFree(free_.find(start)) - skipped - taken);
  addFree(start, skipped);
  used_.emplace(address, taken);
  return address;
}

std::optional<std::uint64_t> RangeAllocator::release(std::uint64_t address) {
  const auto used = used_.extract(address);
  if (!used)
    return std::nullopt;
  std::uint64_t end = address + used.mapped();
  if (const auto after = free_.find(end); after != free_.end())
    end += removeFree(after);
  if (const auto next = free_.lower_bound(address); next != free_.begin())
    if (const auto before = std::prev(next); before->first + before->second == address)
      address -= removeFree(before);
  addFree(address, end - address);
  return used.mapped();
}

} // namespace opencuda::vgpu
