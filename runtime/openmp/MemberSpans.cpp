#include "runtime/openmp/MemberSpans.h"

#include "runtime/openmp/MappedRanges.h"

#include <algorithm>

namespace opencuda::openmp {
namespace {

/// Clang puts such an item before the members of a structure, to allocate them together.
bool onlyHoldsMembers(const MapList &maps, size_t index) {
  return !itemAt(maps, index).has(MapList::toFlag | MapList::fromFlag) &&
         std::any_of(maps.types + index, maps.types + maps.count,
                     [&](std::uint64_t type) { return type >> MapList::memberShift == index + 1; });
}

/// The other items that lie in the span or are reached from it, as a flexible array is, in order.
std::vector<MapItem> listedIn(const MapItem &span, const MapList &maps) {
  std::vector<MapItem> listed;
  for (size_t index = 0; index < maps.count; ++index) {
    const MapItem item = itemAt(maps, index);
    const bool overlaps = item.begin < span.end() && span.begin < item.end();
    const bool follows =
        item.base == span.begin && item.begin >= span.end() && !item.has(MapList::pointeeFlag);
    if ((overlaps || follows) && item.mapsStorage() && item.size > 0 && !isMemberSpan(item) &&
        !onlyHoldsMembers(maps, index))
      listed.push_back(item);
  }
  std::ranges::sort(listed, {}, &MapItem::begin);
  return listed;
}

} // namespace

bool isMemberSpan(const MapItem &item) {
  return item.has(MapList::implicitFlag) && item.has(MapList::closeFlag) &&
         !item.has(MapList::memberBits | MapList::parameterFlag);
}

std::vector<MapItem> partsOfSpan(const MapItem &span, const MapList &maps, int device) {
  const auto part = [&](char *begin, char *end, std::int64_t type) {
    return MapItem{span.base, begin, end - begin, type, span.name};
  };
  const std::int64_t copied = span.type & ~MapList::closeFlag;
  std::vector<MapItem> parts;
  char *next = span.begin;
  for (const MapItem &item : listedIn(span, maps)) {
    // Either the structure is mapped, or the error should be about this item alone.
    if (item.has(MapList::presentFlag))
      return {};
    if (char *end = std::min(item.begin, span.end()); next < end)
      parts.push_back(part(next, end, copied));
    next = std::max(next, item.end());
  }
  if (next < span.end())
    parts.push_back(part(next, span.end(), copied));
  const MapItem whole = part(span.begin, std::max(next, span.end()), MapList::implicitFlag);
  if (parts.empty() || isPartlyMapped(device, whole))
    return {};
  parts.insert(parts.begin(), whole);
  return parts;
}

} // namespace opencuda::openmp
