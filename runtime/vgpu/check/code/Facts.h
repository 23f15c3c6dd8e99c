// What the checker learns about each instruction from the rest of its function.
#pragma once

#include "runtime/vgpu/check/Site.h"
#include "runtime/vgpu/check/code/Body.h"

namespace opencuda::vgpu::check {

struct Facts {
  /// All that does not depend on which of the instruction's accesses it is.
  Site site;
  /// Of the branch that closes a loop which changes nothing, and so waits for memory to change.
  enum Spin { None, Silent, Polling } spin = None;
  /// Of an atomic operation, which then cannot be a poll.
  bool discardsResult = false;
};

/// In the order of the body. `waits` counts the kernel's barriers and collectives.
std::vector<Facts> findFacts(const ptx::Module &module, const ptx::Function &function,
                             const ControlFlow &flow, unsigned &waits);

} // namespace opencuda::vgpu::check
