// From PTX to vector code, in three stages.
#pragma once

#include "runtime/vgpu/jit/Compiler.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace opencuda::vgpu::jit {

/// The name of the kernel in its module.
inline constexpr const char *warpEntry = "kernel";

/// Translates the kernel as one lane sees it, with Markers, and fills in `kernel.imports`.
/// The module then holds no address of this process.
std::optional<Failure> translateLane(llvm::Module &module, const ModuleLayout &program,
                                     const KernelPlan &plan, const Services &services,
                                     LaneLayout layout, CompiledKernel &kernel);

/// Makes it one function without a stack, whose loops have one entry and one latch and pass
/// their results on through phis. Fails on what cannot be made so.
std::optional<Failure> flatten(llvm::Function &lane, CompiledKernel &kernel);

/// Replaces it with the code of a warp.
std::optional<Failure> widen(llvm::Function &lane, CompiledKernel &kernel);

} // namespace opencuda::vgpu::jit
