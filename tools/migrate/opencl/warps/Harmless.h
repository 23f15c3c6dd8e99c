// What a work-item may evaluate though CUDA would not have brought it there: code that cannot
// fault, hang, or change what others see. It needs no guard.
#pragma once

#include "tools/migrate/opencl/warps/Uniformity.h"

namespace opencuda::migrate::opencl {

/// Its answers hold until the uniformity is updated.
class Harmless {
public:
  /// The functions are judged here and now, before any is rewritten.
  Harmless(const std::deque<device::Function> &functions, const Uniformity &uniformity);

  bool function(const device::Function &function) const { return functions_.contains(&function); }
  bool expression(const device::Expression &expression) const;
  /// Whatever its operands are.
  bool operation(const device::Expression &expression) const;
  /// The head of a loop that only counts in variables of its own.
  bool head(const device::Statement &loop) const;

private:
  using MayWrite = llvm::function_ref<bool(const device::Variable &)>;
  bool expression(const device::Expression &expression, MayWrite mayWrite) const;
  bool address(const device::Expression &place) const;

  std::set<const device::Function *> functions_;
};

} // namespace opencuda::migrate::opencl
