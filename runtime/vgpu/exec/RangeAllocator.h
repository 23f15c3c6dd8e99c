// Hands out parts of a range of addresses, without touching the memory. Not thread-safe.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace opencuda::vgpu {

class RangeAllocator {
public:
  /// Every size is rounded up to `granule`.
  RangeAllocator(std::uint64_t begin, std::uint64_t bytes, std::uint64_t granule);

  /// The best fit. `alignment` is a power of two.
  std::optional<std::uint64_t> allocate(std::uint64_t bytes, std::uint64_t alignment = 1);
  /// The size that was freed; nothing if `address` is not allocated.
  std::optional<std::uint64_t> release(std::uint64_t address);

private:
  using Ranges = std::map<std::uint64_t, std::uint64_t>;

  void addFree(std::uint64_t address, std::uint64_t bytes);
  /// Returns its size.
  std::uint64_t removeFree(Ranges::iterator range);

  std::uint64_t granule_;
  /// Sizes by address.
  Ranges used_;
  Ranges free_;
  /// (size, address)
  std::set<std::pair<std::uint64_t, std::uint64_t>> freeBySize_;
};

} // namespace opencuda::vgpu
