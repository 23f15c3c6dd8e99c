// Runs LLVM's passes.
#pragma once

#include <string_view>

namespace llvm {
class Function;
} // namespace llvm

namespace opencuda::vgpu::jit {

/// `pipeline` is written as for LLVM's `opt`.
void runPasses(llvm::Function &function, std::string_view pipeline);

} // namespace opencuda::vgpu::jit
