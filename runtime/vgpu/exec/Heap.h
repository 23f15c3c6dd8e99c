// The memory behind malloc and free in kernels.
#pragma once

#include "runtime/vgpu/exec/Memory.h"

#include <memory>

namespace opencuda::vgpu {

/// One per context. Thread-safe; maps its pages at the first allocation.
class Heap {
public:
  explicit Heap(std::size_t bytes = std::size_t{8} << 20);
  ~Heap();

  std::size_t size() const;
  /// Fails once a kernel has allocated, as cuCtxSetLimit does.
  bool resize(std::size_t bytes);

  /// 0 when the heap is exhausted.
  DeviceAddress allocate(std::size_t bytes, std::size_t alignment = 1);
  /// Fails for anything but a live result of allocate().
  bool release(DeviceAddress address);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace opencuda::vgpu
