// The accesses that vector code leaves to the engine. All of it needs AVX2.
#pragma once

#include "runtime/vgpu/jit/warp/WarpAbi.h"

namespace opencuda::vgpu {

/// Fills in the services for memory.
void addMemoryServices(jit::WarpServices &services);

/// Reads a byte of one lane's part of the access, and so faults if that lane has.
void retryAccess(const jit::LaneAccess &access, unsigned lane);

} // namespace opencuda::vgpu
