#include "runtime/openmp/Updates.h"

#include "runtime/openmp/Mappers.h"
#include "runtime/openmp/StridedSections.h"

#include <algorithm>
#include <utility>

namespace opencuda::openmp {
namespace {

void addPieces(std::vector<MapItem> &pieces, MapItem item, std::span<const Dimension> dimensions) {
  if (!dimensions.empty()) {
    for (std::uint64_t index = 0; index < dimensions.front().count; ++index) {
      addPieces(pieces, item, dimensions.subspan(1));
      item.begin += dimensions.front().strideBytes;
    }
  } else if (item.mapper) {
    std::ranges::copy(componentsOf(item), std::back_inserter(pieces));
  } else {
    pieces.push_back(item);
  }
}

void addSection(std::vector<MapItem> &pieces, MapItem item, Section section) {
  std::vector<Dimension> &dimensions = section.dimensions;
  if (std::ranges::count(dimensions, 0, &Dimension::count) > 0)
    return;
  // Inner dimensions whose elements leave no gaps are copied at once.
  std::uint64_t bytes = section.elementBytes;
  for (; !dimensions.empty() && dimensions.back().strideBytes == bytes; dimensions.pop_back())
    bytes *= dimensions.back().count;
  item.begin = section.firstElement;
  item.size = static_cast<std::int64_t>(bytes);
  item.type &= ~MapList::stridedFlag;
  addPieces(pieces, item, dimensions);
}

} // namespace

std::vector<MapItem> piecesToUpdate(const MapList &maps) {
  std::vector<MapItem> pieces;
  std::vector<Dimension> dimensions;
  for (size_t index = 0; index < maps.count; ++index) {
    const MapItem item = itemAt(maps, index);
    if (item.has(MapList::closeFlag)) {
      dimensions.push_back(
          {.count = static_cast<std::uint64_t>(std::max<std::int64_t>(item.size, 0)),
           .strideBytes = reinterpret_cast<std::uintptr_t>(item.begin)});
    } else if (!dimensions.empty()) {
      addSection(
          pieces, item,
          {item.begin, static_cast<std::uint64_t>(item.size), std::exchange(dimensions, {})});
    } else if (item.has(MapList::stridedFlag)) {
      addSection(pieces, item, stridedSection(maps, index));
    } else {
      refuseLostStep(maps, index);
      addPieces(pieces, item, {});
    }
  }
  return pieces;
}

} // namespace opencuda::openmp
