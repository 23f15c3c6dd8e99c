#include "runtime/vgpu/exec/KernelCode.h"

#include "runtime/vgpu/exec/Block.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace opencuda::vgpu {
namespace {

using namespace std::chrono_literals;

TieredCode::Costs threadCosts(double instructions) {
  return {4ms + 100us * instructions, 0.2ns * instructions};
}

/// The time to optimise grows faster than the kernel does.
TieredCode::Costs vectorCosts(double instructions) {
  return {4ms + (200us + 0.2us * instructions) * instructions, 0.1ns * instructions};
}

std::string_view variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

Result<bool> wantsVectors() {
  const std::string_view engine = variable("OPENCUDA_ENGINE");
  if (engine.empty() || engine == "vector" || engine == "thread")
    return engine != "thread";
  return Failure{"OPENCUDA_ENGINE=" + std::string(engine) + ": expected vector or thread"};
}

void log(const std::string &kernel, const std::string &what) {
  if (variable("OPENCUDA_LOG").find("engine") != std::string_view::npos)
    std::fprintf(stderr, "opencuda: kernel '%s': %s\n", kernel.c_str(), what.c_str());
}

std::chrono::nanoseconds threadTime() {
  timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1s * time.tv_sec + 1ns * time.tv_nsec;
}

/// Compiles, and logs what has come of it.
template <typename Compile>
TieredCode::Compile logged(const std::string &kernel, const char *engine, Compile compile) {
  return [=](jit::Tier tier) {
    const auto start = threadTime();
    Result<jit::CompiledKernel> code = compile(tier);
    const auto time = (threadTime() - start) / 1ms;
    if (code)
      log(kernel, std::string(engine) + " engine, " +
                      (code->tier == jit::Tier::Quick ? "quick" : "optimised") + " code, " +
                      (code->fromCache ? "from the cache" : "compiled") + " in " +
                      std::to_string(time) + " ms");
    return code;
  };
}

/// What stops a kernel from running here, whatever its instructions.
std::optional<Failure> findObstacle(const jit::KernelPlan &plan) {
  const auto &directives = plan.functions.front()->directives;
  const auto cluster = directives.find("reqnctapercluster");
  const auto isOne = [](auto blocks) { return blocks == 1; };
  if (cluster == directives.end() ? directives.contains("explicitcluster")
                                  : !std::ranges::all_of(cluster->second, isOne))
    return Failure{"it needs thread block clusters, which the virtual GPU lacks"};
  if (plan.dynamicSharedOffset > jit::sharedWindowBytes)
    return Failure{"it declares more shared memory than any GPU has"};
  return std::nullopt;
}

} // namespace

KernelCode::KernelCode(std::shared_ptr<const jit::ModuleLayout> program, jit::KernelPlan plan)
    : program_(std::move(program)), plan_(std::move(plan)),
      observer_(moduleObserver ? moduleObserver->observe(*program_, plan_) : nullptr),
      usesVectors_(observer_ ? false : wantsVectors()) {}

const jit::Services &KernelCode::services() const {
  return observer_ ? observer_->services() : vgpu::services();
}

Fault KernelCode::refusal(const Failure &failure) const {
  return {FaultKind::Unsupported, "kernel '" + name() + "': " + failure.message};
}

std::optional<Fault> KernelCode::check() {
  std::call_once(checked_, [&] {
    const std::lock_guard lock(mutex_);
    std::optional<Failure> failure = usesVectors_ ? findObstacle(plan_) : usesVectors_.error();
    if (!failure && *usesVectors_)
      failure = jit::checkInstructions(*program_, plan_, services());
    if (failure)
      fault_ = refusal(*failure);
    else if (!*usesVectors_)
      if (const auto code = threadCode(); !code)
        fault_ = code.error();
  });
  return fault_;
}

Result<TieredCode *, Fault> KernelCode::threadCode() {
  if (threadCode_)
    return threadCode_.get();
  const auto compile = [this](jit::Tier tier) {
    return jit::compile(*program_, plan_, services(), tier);
  };
  auto code = TieredCode::make(logged(name(), "per-thread", compile),
                               threadCosts(plan_.instructionCount), 0);
  if (!code)
    return refusal(code.error());
  threadCode_ = std::move(*code);
  return threadCode_.get();
}

Result<TieredCode *, Fault> KernelCode::codeFor(const std::array<unsigned, 3> &block,
                                                double threads) {
  if (std::optional<Fault> fault = check())
    return *fault;
  const std::lock_guard lock(mutex_);
  const jit::LaneLayout layout = jit::LaneLayout::of(block);
  if (const auto known = vectorCode_.find(layout); known != vectorCode_.end())
    return known->second.get();
  if (!*usesVectors_)
    return threadCode();
  const auto compile = [this, layout](jit::Tier tier) {
    return jit::compileForWarps(*program_, plan_, services(), layout, tier);
  };
  auto code = TieredCode::make(logged(name(), "vector", compile),
                               vectorCosts(plan_.instructionCount), threads);
  if (code)
    return (vectorCode_[layout] = std::move(*code)).get();
  log(name(), "falls back to the per-thread engine, as " + code.error().message);
  usesVectors_ = false;
  return threadCode();
}

bool KernelCode::hasCodeFor(const std::array<unsigned, 3> &block) {
  const std::lock_guard lock(mutex_);
  return threadCode_ || vectorCode_.contains(jit::LaneLayout::of(block));
}

} // namespace opencuda::vgpu
