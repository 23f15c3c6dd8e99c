#include "runtime/openmp/Firstprivate.h"

#include <algorithm>
#include <bit>

namespace opencuda::openmp {
namespace {

/// libomptarget's own figures. It gives a larger item an allocation to itself.
constexpr std::int64_t largestPacked = 1024;
constexpr std::int64_t strictestAlignment = 16;

/// An item that members follow, which is a lambda, gets its own allocation too.
bool isPacked(std::span<const MapItem> items, size_t index) {
  const MapItem &item = items[index];
  return item.has(MapList::privateFlag) && item.has(MapList::toFlag) &&
         !item.has(MapList::literalFlag | MapList::attachFlag) && item.size > 0 &&
         item.size <= largestPacked &&
         (index + 1 == items.size() || !items[index + 1].has(MapList::memberBits));
}

/// A type's alignment divides both its size and its address.
std::int64_t mostAlignmentOf(const MapItem &item) {
  return std::int64_t{1} << std::countr_zero(reinterpret_cast<std::uintptr_t>(item.begin) |
                                             item.size);
}

} // namespace

std::vector<char> padFirstprivateItems(std::span<MapItem> items) {
  std::vector<MapItem *> packed;
  std::int64_t unit = strictestAlignment;
  for (size_t index = 0; index < items.size(); ++index)
    if (isPacked(items, index)) {
      packed.push_back(&items[index]);
      unit = std::max(unit, mostAlignmentOf(items[index]));
    }
  if (packed.size() < 2)
    return {};

  const auto paddedSize = [&](const MapItem *item) { return (item->size + unit - 1) & -unit; };
  size_t total = 0;
  for (const MapItem *item : packed)
    total += paddedSize(item);
  std::vector<char> copies(total);
  char *next = copies.data();
  for (MapItem *item : packed) {
    std::copy(item->begin, item->end(), next);
    item->base = next - (item->begin - item->base);
    item->begin = next;
    item->size = paddedSize(item);
    next += item->size;
  }
  return copies;
}

} // namespace opencuda::openmp
