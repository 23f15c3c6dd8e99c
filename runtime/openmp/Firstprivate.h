// libomptarget packs a region's small firstprivate items into one allocation. It miscounts the gaps
// between them, so an item that follows one of an odd size may be misaligned.
#pragma once

#include "runtime/openmp/MapItem.h"

namespace opencuda::openmp {

/// Points those items at copies whose sizes leave no need for gaps, and returns the copies.
std::vector<char> padFirstprivateItems(std::span<MapItem> items);

} // namespace opencuda::openmp
