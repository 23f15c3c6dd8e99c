// PoCL 3.1 gives wrong results for legal kernels. It copies the code after a conditional barrier
// once for each edge that leads there, and sends all work-items down the edge that the first one
// takes. In a kernel with barriers it also mishandles a loop inside one whose trip count varies.
// Neither shows in code that Clang has not optimised. `#pragma clang optimize off` is not enough:
// with it, some kernels crash.
#pragma once

#include "tools/migrate/model/Device.h"

namespace opencuda::migrate::opencl {

/// OpenCL C that asks the host to turn the optimiser off under PoCL; empty if no kernel has such
/// shapes.
std::string workAroundPocl(const std::deque<device::Function> &functions);

} // namespace opencuda::migrate::opencl
