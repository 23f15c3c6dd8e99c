// Mutual exclusion among all threads of the device.
#pragma once

#include "runtime/device/Gpu.h"

namespace opencuda::device {

/// Unlocked when zeroed.
class SpinLock {
public:
  bool tryLock() {
    if (!take())
      return false;
    gpu::fence();
    return true;
  }

  void lock() {
    gpu::acquireWhen([this] { return take(); });
  }

  void unlock() { gpu::release(held_, 0U); }

private:
  bool take() { return gpu::exchange(held_, 1U) == 0; }

  uint32_t held_ = 0;
};

} // namespace opencuda::device
