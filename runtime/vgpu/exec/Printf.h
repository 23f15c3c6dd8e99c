// printf as kernels have it.
#pragma once

#include "runtime/vgpu/exec/Memory.h"

#include <string>

namespace opencuda::vgpu {

struct Printed {
  std::string text;
  /// What a kernel's printf returns.
  int argumentCount = 0;
};

/// `arguments` holds the promoted values, each aligned to its size. Memory is read as the kernel
/// would read it, so this runs only where its faults are caught.
Printed formatPrintf(DeviceAddress format, DeviceAddress arguments);

/// Reads in the same way.
const char *kernelString(DeviceAddress address);

} // namespace opencuda::vgpu
