// A kernel's host code, compiled when first needed and again, optimised, once that pays.
#pragma once

#include "runtime/vgpu/exec/Fault.h"
#include "runtime/vgpu/exec/Observer.h"
#include "runtime/vgpu/jit/Compiler.h"

#include <atomic>
#include <chrono>
#include <mutex>

namespace opencuda::vgpu {

/// Thread-safe.
class KernelCode {
public:
  KernelCode(std::shared_ptr<const jit::Program> program, jit::KernelPlan plan)
      : program_(std::move(program)), plan_(std::move(plan)),
        observer_(moduleObserver ? moduleObserver->observe(*program_, plan_) : nullptr) {}

  const ptx::Module &source() const { return program_->module(); }
  /// Null for most kernels.
  KernelObserver *observer() const { return observer_.get(); }

  std::optional<Fault> compile();
  /// After compile() has succeeded. It stays valid when a better one takes its place.
  const jit::CompiledKernel &best() const { return *best_; }

  /// Optimises if the quick code has cost, or will cost, as much as optimising does.
  void expect(double threads);
  void charge(std::chrono::nanoseconds time);
  void optimise();

private:
  const jit::Services &services() const;
  std::chrono::nanoseconds costOfOptimising() const;

  std::shared_ptr<const jit::Program> program_;
  jit::KernelPlan plan_;
  std::unique_ptr<KernelObserver> observer_;
  std::once_flag compiled_;
  std::optional<Fault> fault_;
  jit::CompiledKernel quick_;
  jit::CompiledKernel optimised_;
  std::atomic<const jit::CompiledKernel *> best_ = nullptr;
  std::atomic<bool> optimising_ = false;
  std::atomic<std::int64_t> spentNanoseconds_ = 0;
};

} // namespace opencuda::vgpu
