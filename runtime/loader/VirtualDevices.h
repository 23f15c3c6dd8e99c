// Which GPU to pose as when the user names none.
#pragma once

#include "offload/image/Image.h"

#include <vector>

namespace opencuda::loader {

/// The capability that can run the most of these fat binaries; of those, the newest that they
/// were built for.
unsigned fittingCapability(std::span<const std::vector<image::Image>> fatBinaries);

} // namespace opencuda::loader
