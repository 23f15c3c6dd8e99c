// A region that lists some members of a structure and may use others has an item that spans them
// all. That span stands for the bytes in it which no other item maps.
#pragma once

#include "runtime/openmp/MapItem.h"

namespace opencuda::openmp {

bool isMemberSpan(const MapItem &item);

/// The items that take the span's place. The first copies nothing, and keeps all the members in one
/// allocation. There are none if a part of the span is mapped already, since that cannot grow.
std::vector<MapItem> partsOfSpan(const MapItem &span, const MapList &maps, int device);

} // namespace opencuda::openmp
