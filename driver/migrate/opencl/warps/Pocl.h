// PoCL 3.1 copies the code after a conditional barrier once for each edge that leads there, and
// then sends all work-items down the edge that the first one takes. Clang's optimiser makes such
// edges out of ordinary branches, so legal kernels give wrong results.
#pragma once

#include "driver/migrate/model/Device.h"

namespace opencuda::migrate::opencl {

/// OpenCL C that turns the optimiser off under PoCL; empty if no barrier is conditional.
std::string workAroundPocl(const std::deque<device::Function> &functions);

} // namespace opencuda::migrate::opencl
