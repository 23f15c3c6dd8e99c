// Code that is compiled quickly at first, and again, optimised, once that pays.
#pragma once

#include "runtime/vgpu/exec/Fault.h"
#include "runtime/vgpu/jit/Compiler.h"

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>

namespace opencuda::vgpu {

/// Thread-safe.
class TieredCode {
public:
  using Compile = std::function<Result<jit::CompiledKernel>(jit::Tier)>;

  struct Costs {
    std::chrono::duration<double> optimising;
    /// The least that optimised code saves.
    std::chrono::duration<double> savingPerThread;
  };

  /// Optimises at once if that pays for so many threads.
  static Result<std::unique_ptr<TieredCode>> make(Compile compile, Costs costs, double threads);

  /// It stays valid when a better one takes its place.
  const jit::CompiledKernel &best() const { return *best_; }

  /// Optimises if the quick code has cost, or will cost, as much as optimising does.
  void expect(double threads);
  void charge(std::chrono::nanoseconds time);
  void optimise();

private:
  bool pays(double threads) const { return costs_.savingPerThread * threads > costs_.optimising; }

  Compile compile_;
  Costs costs_ = {};
  jit::CompiledKernel first_;
  jit::CompiledKernel optimised_;
  std::atomic<const jit::CompiledKernel *> best_ = &first_;
  std::atomic<bool> optimising_ = false;
  std::atomic<std::int64_t> spentNanoseconds_ = 0;
};

} // namespace opencuda::vgpu
