// A kernel's host code, for the engine that suits it, compiled when first needed.
#pragma once

#include "runtime/vgpu/exec/Observer.h"
#include "runtime/vgpu/exec/TieredCode.h"

#include <map>

namespace opencuda::vgpu {

/// Thread-safe.
class KernelCode {
public:
  KernelCode(std::shared_ptr<const jit::ModuleLayout> program, jit::KernelPlan plan);

  const ptx::Module &source() const { return program_->module(); }
  /// Null for most kernels.
  KernelObserver *observer() const { return observer_.get(); }

  /// Finds out whether the kernel can run.
  std::optional<Fault> check();
  /// Compiles it for blocks of that shape unless that has been done, optimised if that pays for
  /// so many threads. The code lives as long as this does.
  Result<TieredCode *, Fault> codeFor(const std::array<unsigned, 3> &block, double threads);
  bool hasCodeFor(const std::array<unsigned, 3> &block);

private:
  const jit::Services &services() const;
  std::string name() const { return std::string(plan_.functions.front()->name); }
  Fault refusal(const Failure &failure) const;
  Result<TieredCode *, Fault> threadCode();

  std::shared_ptr<const jit::ModuleLayout> program_;
  jit::KernelPlan plan_;
  std::unique_ptr<KernelObserver> observer_;
  std::once_flag checked_;
  std::optional<Fault> fault_;

  std::mutex mutex_;
  Result<bool> usesVectors_;
  std::unique_ptr<TieredCode> threadCode_;
  std::map<jit::LaneLayout, std::unique_ptr<TieredCode>> vectorCode_;
};

} // namespace opencuda::vgpu
