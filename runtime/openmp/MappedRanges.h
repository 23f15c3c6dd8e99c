// libomptarget tells whether an address is mapped, but not whether anything inside a range is. So
// we remember the mappings that outlast their constructs.
#pragma once

#include "runtime/openmp/MapItem.h"

namespace opencuda::openmp {

void noteMapped(int device, const void *begin, size_t bytes);
void noteMapped(int device, std::span<const MapItem> items);
/// Forgets those of the items that are no longer mapped.
void noteReleased(int device, std::span<const MapItem> items);

/// Whether some of the item is mapped, but not all of it in one piece. Regions that run at the same
/// time do not count, since the answer would not hold for long.
bool isPartlyMapped(int device, const MapItem &item);

} // namespace opencuda::openmp
