#pragma once

#include <vector>

namespace opencuda {

/// The compute capability of each real GPU of this machine; none without a working driver.
std::vector<unsigned> localGpus();

} // namespace opencuda
