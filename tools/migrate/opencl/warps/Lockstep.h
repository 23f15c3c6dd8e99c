// Old CUDA code lets a warp talk through volatile shared memory with no barrier, since its lanes
// ran each instruction together. Work-items do not.
#pragma once

#include "tools/migrate/opencl/warps/Lowering.h"

namespace opencuda::migrate::opencl {

/// Puts each store to volatile shared memory between two __syncwarp calls, after what it reads, and
/// warns of loops that wait for another thread.
void synchroniseVolatileStores(const device::Module &module, Lowered &lowered);

} // namespace opencuda::migrate::opencl
