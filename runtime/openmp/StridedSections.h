// Reads Clang's own description of a section that is not contiguous, such as a[1:n:2], which is in
// programs that were compiled without the mend `updateShapes`.
//
// Clang 22 gets many of these wrong: the rank is lost when a length is not constant, a lower bound
// is multiplied by the step, and subscripts and members before the first section are dropped. So
// some forms are recovered with the help of the item's text, and the others are refused.
#pragma once

#include "runtime/openmp/Abi.h"

#include <vector>

namespace opencuda::openmp {

struct Section {
  char *firstElement;
  std::uint64_t elementBytes;
  /// Outermost first. Their lower bounds are already in `firstElement`.
  std::vector<Dimension> dimensions;
};

/// For an item that has MapList::stridedFlag.
Section stridedSection(const MapList &maps, size_t item);

/// For any other item: Clang takes a section whose step is not constant for a contiguous one.
void refuseLostStep(const MapList &maps, size_t item);

} // namespace opencuda::openmp
