// The engine's own view of the address space. jit/Abi.h says how kernels use the table.
#pragma once

#include "runtime/vgpu/exec/Fault.h"
#include "runtime/vgpu/exec/Memory.h"

namespace opencuda::vgpu {

const std::int64_t *regionOffsets();

/// Where a kernel's access to `address` goes. Touching it faults if the kernel's access would.
std::byte *kernelView(DeviceAddress address);

/// What a kernel did wrong, from the host address that it faulted on.
Fault explainAccess(std::uint64_t hostAddress);

} // namespace opencuda::vgpu
