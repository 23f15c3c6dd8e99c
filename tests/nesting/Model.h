// Runs a region serially, as one team of one thread, by the rules of OpenMP 5.1.
#pragma once

#include "tests/nesting/Region.h"

namespace opencuda::nesting {

/// A device has its own copies. A compiler that falls back to the host has none.
enum class Memory { Separate, Shared };

struct Outcome {
  /// The checksum of what the region read, by iteration.
  uint32_t seen = 0;
  /// The host's elements after the region, and after the end of the enclosing data construct.
  std::vector<int> afterRegion;
  std::vector<int> atEnd;
};

/// The value that the `step`th assignment to the whole variable gives an element. The host makes
/// steps 0 and 1.
int assignedValue(const Variable &variable, int element, int step);

/// Nothing if the program would read an undefined value.
std::optional<Outcome> predict(const Region &region, const Variable &variable, Memory memory);

} // namespace opencuda::nesting
