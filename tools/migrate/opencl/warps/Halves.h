// Few OpenCL devices compute with half, so a __half is kept as its bits and computed on as a float.
#pragma once

#include "tools/migrate/model/Device.h"

namespace opencuda::migrate::opencl {

/// Leaves __half to intrinsics and plain assignments. Its operands must have been lowered.
void lowerHalf(device::Expression &expression);

} // namespace opencuda::migrate::opencl
