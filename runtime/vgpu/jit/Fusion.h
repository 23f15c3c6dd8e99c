// Contracts multiplications and additions, as ptxas does where neither names a rounding mode.
#pragma once

#include "runtime/vgpu/ptx/Ast.h"

namespace opencuda::vgpu::jit {

/// Rewrites PTX into PTX, so that results do not depend on the engine or on LLVM's optimisations.
ptx::Function fuseMultiplyAdds(const ptx::Function &function);

} // namespace opencuda::vgpu::jit
