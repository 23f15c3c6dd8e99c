// The threads that help launches, one for each core but the launching one.
#pragma once

#include <cstdint>
#include <functional>

namespace opencuda::vgpu {

/// The cores that this process may run on.
unsigned coreCount();

/// Calls `work` on this thread, and on up to `helpers` others that become idle before this one's
/// call returns. Waits for all the calls.
void shareWork(const std::function<void()> &work, std::uint64_t helpers);

} // namespace opencuda::vgpu
