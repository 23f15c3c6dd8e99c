#include "runtime/vgpu/exec/KernelCode.h"

#include "runtime/vgpu/exec/Block.h"

#include <cstdlib>
#include <shared_mutex>

namespace opencuda::vgpu {
namespace {

using namespace std::chrono_literals;

constexpr auto fixedOptimisingCost = 4ms;
constexpr auto optimisingCostPerInstruction = 100us;
/// The least that optimised code saves, for each thread and instruction of a kernel.
constexpr auto savingPerInstruction = 0.2ns;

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

/// What stops a kernel from running here, whatever its instructions.
std::optional<Failure> findObstacle(const jit::KernelPlan &plan) {
  const auto &directives = plan.functions.front()->directives;
  if (directives.contains("explicitcluster") || directives.contains("reqnctapercluster"))
    return Failure{"it needs thread block clusters, which the virtual GPU lacks"};
  if (plan.dynamicSharedOffset > jit::sharedWindowBytes)
    return Failure{"it declares more shared memory than any GPU has"};
  return std::nullopt;
}

} // namespace

const jit::Services &KernelCode::services() const {
  return observer_ ? observer_->services() : vgpu::services();
}

std::optional<Fault> KernelCode::compile() {
  std::call_once(compiled_, [&] {
    const std::optional<Failure> obstacle = findObstacle(plan_);
    Result<jit::CompiledKernel> code =
        obstacle ? *obstacle : jit::compile(*program_, plan_, services(), jit::Tier::Quick);
    if (!code) {
      fault_ = {FaultKind::Unsupported, "kernel '" + std::string(plan_.functions.front()->name) +
                                            "': " + code.error().message};
      return;
    }
    quick_ = std::move(*code);
    best_ = &quick_;
    ExitGate::instance();
  });
  return fault_;
}

std::chrono::nanoseconds KernelCode::costOfOptimising() const {
  return fixedOptimisingCost + optimisingCostPerInstruction * plan_.instructionCount;
}

void KernelCode::expect(double threads) {
  if (savingPerInstruction * threads * plan_.instructionCount > costOfOptimising())
    optimise();
}

void KernelCode::charge(std::chrono::nanoseconds time) {
  if (optimising_)
    return;
  spentNanoseconds_ += time.count();
  if (spentNanoseconds_ > costOfOptimising().count())
    optimise();
}

void KernelCode::optimise() {
  if (optimising_.exchange(true) || services().debuggable)
    return;
  ExitGate::instance().unlessExiting([&] {
    if (auto code = jit::compile(*program_, plan_, services(), jit::Tier::Optimised)) {
      optimised_ = std::move(*code);
      best_ = &optimised_;
    }
  });
}

} // namespace opencuda::vgpu
