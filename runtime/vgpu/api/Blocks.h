// Carves the engine's pages into allocations. Large ones get pages of their own, so that a kernel
// faults when it runs far past one or uses it after it is freed.
#pragma once

#include "runtime/vgpu/exec/Memory.h"

namespace opencuda::vgpu::api {

/// Aligned to allocationAlignment. Both are thread-safe without the driver's lock.
std::optional<DeviceAddress> takeBlock(MemoryKind kind, std::size_t bytes);
void returnBlock(MemoryKind kind, DeviceAddress address, std::size_t bytes);

} // namespace opencuda::vgpu::api
