// Cuts the items of a `target update` into contiguous pieces of plain data.
//
// The mend `updateShapes` describes a section by several items. First comes one for each dimension,
// outermost first, which has MapList::closeFlag, the distance between elements as its address and
// their number as its size. The next item is the section's first element.
#pragma once

#include "runtime/openmp/MapItem.h"

namespace opencuda::openmp {

std::vector<MapItem> piecesToUpdate(const MapList &maps);

} // namespace opencuda::openmp
