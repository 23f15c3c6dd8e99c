#pragma once

#include "targets/Version.h"

namespace opencuda::targets {

/// The loader refuses an older one, and `inspect --require` says so beforehand.
inline constexpr CudaVersion oldestDriver = 12000;

} // namespace opencuda::targets
