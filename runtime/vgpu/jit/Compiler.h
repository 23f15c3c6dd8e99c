// Compiles one kernel, with all that it calls, into this process.
#pragma once

#include "offload/image/Result.h"
#include "runtime/vgpu/jit/Abi.h"
#include "runtime/vgpu/jit/Program.h"

namespace opencuda::vgpu::jit {

/// Both give the same results. Quick code compiles several times faster and runs slower.
enum class Tier { Quick, Optimised };

struct CompiledKernel {
  /// Runs one thread.
  void (*run)(ThreadState *) = nullptr;
  /// If not, each thread runs to its end without giving way to another.
  bool synchronises = false;
  /// Enough for one frame of every function.
  std::size_t frameBytes = 0;
  /// Whether recursion or alloca can need more than that.
  bool stackGrows = false;
  /// Frees the code.
  std::shared_ptr<void> owner;
};

/// Thread-safe. A failure names the instruction or function that is not supported.
Result<CompiledKernel> compile(const Program &program, const KernelPlan &plan,
                               const Services &services, Tier tier);

} // namespace opencuda::vgpu::jit
