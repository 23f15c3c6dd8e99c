#pragma once

#include <cstdint>

namespace opencuda::mend {

/// Tells the source that is being compiled from the others of its program. OpenMP's host and device
/// passes get the same number.
uint32_t sourceNumber();

} // namespace opencuda::mend
