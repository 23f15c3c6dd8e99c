// Makes the region that a number stands for.
#pragma once

#include "tests/nesting/Region.h"

namespace opencuda::nesting {

/// The region is valid OpenMP 5.1, has no data race, and has one right result.
Region chooseRegion(unsigned number, Language language);

} // namespace opencuda::nesting
