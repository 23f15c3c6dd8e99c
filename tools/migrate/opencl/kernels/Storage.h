// Where variables live in OpenCL, which has no writable ones outside functions, and local ones only
// at the top of a kernel.
#pragma once

#include "tools/migrate/model/CudaProgram.h"
#include "tools/migrate/opencl/kernels/Pointers.h"

#include <llvm/ADT/SetVector.h>

namespace opencuda::migrate::opencl {

/// What a function and all that it calls must be handed.
struct Needs {
  /// Every one that is neither private nor a table.
  llvm::SetVector<const device::Variable *> variables;
  bool asserts = false;
};

class Storage {
public:
  /// Without `prefersConstant`, whatever the host can supply lies in global memory.
  Storage(const CudaProgram &program, bool prefersConstant)
      : program_(&program), prefersConstant_(prefersConstant) {}

  /// Whether it stands in the file, with its values.
  bool isTable(const device::Variable &variable) const;
  AddressSpace spaceOf(const device::Variable &variable) const;
  Needs needsOf(const device::Function &function) const;

private:
  const CudaProgram *program_;
  bool prefersConstant_;
};

inline bool isShared(const device::Variable &variable) {
  return variable.space == device::Space::Shared || variable.space == device::Space::DynamicShared;
}

inline bool isAssert(const device::Expression &expression) {
  return expression.kind == device::Expression::Kind::Intrinsic && expression.text == "assert";
}

} // namespace opencuda::migrate::opencl
