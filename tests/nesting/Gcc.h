// Makes regions fit for checking the model against GCC 12.
#pragma once

#include "tests/nesting/Region.h"

namespace opencuda::nesting {

/// Leaves out the variables that GCC is known to refuse or get wrong, which may be all of them.
void avoidFaultsOfGcc(Region &region);

} // namespace opencuda::nesting
