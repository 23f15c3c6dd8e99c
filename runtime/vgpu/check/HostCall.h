// Where in the program the calling thread has called the driver from.
#pragma once

#include <string>

namespace opencuda::vgpu::check {

struct HostCall {
  /// "saxpy.cu:31", or "a.out+0x1a2b" without line information.
  std::string place;
  bool throughOpenMP = false;
};

/// Thread-safe.
HostCall hostCall();

} // namespace opencuda::vgpu::check
