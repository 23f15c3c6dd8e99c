// Compiles one kernel, with all that it calls, into this process.
#pragma once

#include "base/Result.h"
#include "runtime/vgpu/jit/ModuleLayout.h"
#include "runtime/vgpu/jit/warp/WarpAbi.h"

namespace opencuda::vgpu::jit {

/// Both give the same results. Quick code compiles several times faster and runs slower.
enum class Tier { Quick, Optimised };

/// What the engine must know of a kernel's code. It is stored with the code, byte for byte.
struct CodeFacts {
  /// Enough for one frame of every function.
  std::size_t frameBytes = 0;
  /// Of each lane of vector code.
  std::size_t localBytes = 0;
  /// If not, each thread runs to its end without giving way to another.
  bool synchronises = false;
  /// Whether vector code may wait in a loop for another block.
  bool polls = false;
  /// Whether recursion or alloca can need more than `frameBytes`.
  bool stackGrows = false;
};

struct CompiledKernel : CodeFacts {
  /// One of these is set.
  void (*run)(ThreadState *) = nullptr;
  void (*runWarp)(WarpState *) = nullptr;
  /// For WarpState.
  std::vector<std::uint64_t> imports;
  Tier tier = Tier::Quick;
  /// No better code is to be had.
  bool isFinal = false;
  bool fromCache = false;
  /// Frees the code.
  std::shared_ptr<void> owner;
};

// All are thread-safe.

/// A failure names the instruction or function that is not supported.
std::optional<Failure> checkInstructions(const ModuleLayout &program, const KernelPlan &plan,
                                         const Services &services);

/// For the per-thread engine. It fails as checkInstructions() does.
Result<CompiledKernel> compile(const ModuleLayout &program, const KernelPlan &plan,
                               const Services &services, Tier tier);

/// For the vector engine, through the cache, which may have a higher tier than is asked for.
/// A failure says why only the per-thread engine can run the kernel.
Result<CompiledKernel> compileForWarps(const ModuleLayout &program, const KernelPlan &plan,
                                       const Services &services, LaneLayout layout, Tier tier);

} // namespace opencuda::vgpu::jit
