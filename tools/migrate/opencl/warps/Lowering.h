// Rewrites what OpenCL C cannot say as CUDA does: operations of a warp, barriers that only some
// threads reach, and the operators of __half.
#pragma once

#include "tools/migrate/model/Device.h"

namespace opencuda::migrate::opencl {

struct Lowered {
  Lowered() = default;
  Lowered(Lowered &&) noexcept = default;
  Lowered &operator=(Lowered &&) noexcept = default;

  /// These stand for the module's functions and call each other. Kernels keep their names and
  /// parameters; other functions may gain parameters, or a second form.
  std::deque<device::Function> functions;
  /// The new ones, shared ones among them. All else that the functions name is still the module's.
  std::deque<device::Variable> locals;
  /// OpenCL C that must come before all functions; often empty.
  std::string preamble;
  /// Warnings. What cannot be translated is an Unsupported expression.
  std::vector<Note> notes;
};

Lowered lower(const device::Module &module);

} // namespace opencuda::migrate::opencl
