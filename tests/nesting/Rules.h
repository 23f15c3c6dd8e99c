// The restrictions that the languages and OpenMP put on a variable's declaration and clauses.
#pragma once

#include "tests/nesting/Region.h"

namespace opencuda::nesting {

/// Whether the variable may join those that the region has. Races are not looked for: Choose.cpp
/// makes none.
bool isValid(const Region &region, const Variable &variable);

/// Whether the reductions of the innermost directive may become scans.
bool canScan(const Region &region);

} // namespace opencuda::nesting
