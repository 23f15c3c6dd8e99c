#include "runtime/vgpu/exec/TieredCode.h"

#include <cstdlib>
#include <shared_mutex>

namespace opencuda::vgpu {
namespace {

/// Streams run on while the process exits, but must not use LLVM once its statics are going.
class ExitGate {
public:
  static ExitGate &instance() {
    [[clang::no_destroy]] static ExitGate gate;
    return gate;
  }

  template <typename Work> void unlessExiting(Work work) {
    const std::shared_lock lock(mutex_);
    if (!exiting_)
      work();
  }

private:
  ExitGate() {
    std::atexit([] {
      const std::lock_guard lock(instance().mutex_);
      instance().exiting_ = true;
    });
  }

  std::shared_mutex mutex_;
  bool exiting_ = false;
};

} // namespace

Result<std::unique_ptr<TieredCode>> TieredCode::make(Compile compile, Costs costs, double threads) {
  auto code = std::make_unique<TieredCode>();
  code->costs_ = costs;
  Result<jit::CompiledKernel> first =
      compile(code->pays(threads) ? jit::Tier::Optimised : jit::Tier::Quick);
  if (!first)
    return first.error();
  code->compile_ = std::move(compile);
  code->first_ = std::move(*first);
  code->optimising_ = code->first_.isFinal;
  ExitGate::instance();
  return code;
}

void TieredCode::expect(double threads) {
  if (pays(threads))
    optimise();
}

void TieredCode::charge(std::chrono::nanoseconds time) {
  if (optimising_)
    return;
  spentNanoseconds_ += time.count();
  if (std::chrono::nanoseconds(spentNanoseconds_.load()) > costs_.optimising)
    optimise();
}

void TieredCode::optimise() {
  if (optimising_.exchange(true))
    return;
  ExitGate::instance().unlessExiting([&] {
    if (auto code = compile_(jit::Tier::Optimised)) {
      optimised_ = std::move(*code);
      best_ = &optimised_;
    }
  });
}

} // namespace opencuda::vgpu
