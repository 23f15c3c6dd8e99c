// How the checker and the debugger follow the engine. Kernels that they observe always run on the
// per-thread engine, and their code is never cached.
#pragma once

#include "runtime/vgpu/jit/Abi.h"

#include <memory>

namespace opencuda::vgpu {

namespace jit {
class ModuleLayout;
struct KernelPlan;
} // namespace jit

class Block;
struct Global;

/// Called on the host thread that runs the block. `warps` and `lanes` have a bit for each.
class BlockObserver {
public:
  virtual ~BlockObserver() = default;

  /// The position of the warp, or of the lane, that runs next.
  virtual unsigned choose(std::uint32_t ready) = 0;
  /// The warps that waited at the barrier go on.
  virtual void passedBarrier(unsigned id, std::uint32_t warps) = 0;
  /// Just before a collective takes effect.
  virtual void passedCollective(unsigned warp, std::uint32_t lanes) = 0;
  virtual void exited(const jit::ThreadState &thread) = 0;
  /// Every thread that is left waits for another.
  virtual void deadlocked() = 0;
};

/// Thread-safe.
class LaunchObserver {
public:
  virtual ~LaunchObserver() = default;

  /// Before a block's first thread runs. It may change the block's index and its shared window.
  virtual BlockObserver *begin(Block &block, jit::BlockState &state) = 0;
  virtual void end(Block &block) = 0;
};

class KernelObserver {
public:
  virtual ~KernelObserver() = default;

  /// What the kernel is compiled with, in place of the engine's own.
  virtual const jit::Services &services() const = 0;
};

/// Thread-safe.
class ModuleObserver {
public:
  virtual ~ModuleObserver() = default;

  /// The bytes to leave free after a variable of that size.
  virtual std::size_t gapAfter(std::size_t bytes) const = 0;
  virtual void placed(const Global &variable) = 0;
  /// May move the kernel's shared variables apart. Null leaves the kernel as it is.
  virtual std::unique_ptr<KernelObserver> observe(const jit::ModuleLayout &program,
                                                  jit::KernelPlan &plan) = 0;
};

/// Null, or set before the first module is loaded.
inline ModuleObserver *moduleObserver = nullptr;

} // namespace opencuda::vgpu
