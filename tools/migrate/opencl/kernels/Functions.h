// Prints a function or a kernel, with the parameters that it gains.
#pragma once

#include "tools/migrate/opencl/kernels/Kernels.h"
#include "tools/migrate/opencl/kernels/Scope.h"

namespace opencuda::migrate::opencl {

struct PrintedFunction {
  /// Without the comments above it.
  std::string text;
  std::vector<Note> notes;
  /// Of a kernel.
  std::vector<HiddenParameter> hidden;
};

PrintedFunction printFunction(FileScope &file, const Instance &instance);

} // namespace opencuda::migrate::opencl
