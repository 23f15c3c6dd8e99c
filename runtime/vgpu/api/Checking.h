// Tells OPENCUDA_CHECK what the driver does with memory. Without it, these do nothing.
#pragma once

#include "runtime/vgpu/api/Allocation.h"
#include "runtime/vgpu/check/Checker.h"

namespace opencuda::vgpu::api {

/// What to set aside for an allocation of that size.
std::size_t paddedBytes(std::size_t bytes);
void watch(const AllocationPointer &allocation);
/// Calls `release` when the addresses may be used again.
void stopWatching(const Allocation &allocation, std::function<void()> release);
/// An allocation node has set the memory aside, and the program does not have it yet.
void awaitGraphLaunch(const Allocation &allocation);
/// Reports what is still allocated in a context that is being destroyed.
void checkLeaks(const Context &context, const std::vector<const Allocation *> &left);

// These are called for the program's call, and give work for when it takes effect, or null.

/// Until that work has run, the memory may not be used.
std::function<void()> allocationStep(const Allocation &allocation);
std::function<void()> graphAllocationStep(const Allocation &allocation);
std::function<void()> freeingStep(const Allocation &allocation);
/// Either may be null, for ordinary host memory.
std::function<void()> copyCheck(const AllocationPointer &to, const AllocationPointer &from);

/// Null if the allocation's bytes are not watched as one.
check::Region *regionOf(const AllocationPointer &allocation);

check::Reach reachOf(const Context &context);

} // namespace opencuda::vgpu::api
