// Finds the loops that a thread should not run to their end alone.
//
// In a grid-stride loop, or one down a matrix's column, a thread touches a new page in each
// iteration, and its neighbours want the same cache lines. Taking turns keeps those in the caches.
#pragma once

#include "runtime/vgpu/ptx/Ast.h"

#include <unordered_map>

namespace opencuda::vgpu::jit {

/// The branch that closes each such loop, with the number of accesses in one iteration.
std::unordered_map<const ptx::Instruction *, unsigned>
findStridedLoops(const ptx::Function &function);

} // namespace opencuda::vgpu::jit
