#include "runtime/vgpu/check/Checker.h"

#include "runtime/vgpu/check/LaunchCheck.h"
#include "runtime/vgpu/check/Regions.h"
#include "runtime/vgpu/check/Report.h"
#include "runtime/vgpu/exec/KernelCode.h"

namespace opencuda::vgpu::check {
namespace {

std::atomic<bool> hostMemoryAllowed = false;
std::atomic<bool> anyFault = false;

class ModuleCheck final : public ModuleObserver {
public:
  std::size_t gapAfter(std::size_t bytes) const override { return check::gapAfter(bytes); }

  void placed(const Global &variable) override {
    if (!settings.kinds.any())
      return;
    const auto region = std::make_shared<Region>(variable.constant ? Region::Type::Constant
                                                                   : Region::Type::Variable,
                                                 variable.address, variable.bytes, variable.name);
    addRegion(region);
  }

  std::unique_ptr<KernelObserver> observe(const jit::ModuleLayout &,
                                          jit::KernelPlan &plan) override {
    return std::make_unique<KernelCheck>(plan);
  }
};

/// After a fault, a program can free nothing.
void reportAllLeaks() {
  if (!anyFault)
    reportLeaks(regionsWhere([](const Region &) { return true; }));
}

} // namespace

std::optional<Failure> start() {
  if (std::optional<Failure> failure = readSettings())
    return failure;
  [[clang::no_destroy]] static ModuleCheck modules;
  if (settings.kinds.any() || settings.debug)
    moduleObserver = &modules;
  if (settings.kinds.any())
    concludeAtExit(reportAllLeaks);
  return std::nullopt;
}

void showToDebugger(const Module &module) {
  // One that cannot be compiled says so when it is launched.
  for (const Kernel &kernel : settings.debug ? module.kernels() : std::span<const Kernel>())
    compile(kernel);
}

void allowHostMemory() { hostMemoryAllowed = true; }
bool isHostMemoryAllowed() { return hostMemoryAllowed; }

LaunchResult launch(const Kernel &kernel, Launch config, const Reach &reach) {
  config.oneCore = settings.kinds.has(Kind::Race) || settings.seed || settings.debug;
  if (!settings.kinds.any())
    return vgpu::launch(kernel, config);
  LaunchCheck check(kernel, static_cast<const KernelCheck &>(*kernel.code->observer()), config,
                    reach);
  config.observer = &check;
  LaunchResult result = vgpu::launch(kernel, config);
  if (!result.fault)
    return result;
  anyFault = true;
  if (result.fault->kind == FaultKind::Deadlock)
    result.fault->message.clear();
  if (result.fault->kind == FaultKind::StackOverflow)
    report({Kind::Memory, demangled(kernel.name), "stack overflow"});
  return result;
}

} // namespace opencuda::vgpu::check
