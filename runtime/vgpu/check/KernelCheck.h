// A kernel that is compiled to be checked or debugged.
#pragma once

#include "runtime/vgpu/check/Site.h"
#include "runtime/vgpu/exec/Observer.h"

#include <deque>
#include <map>

namespace opencuda::vgpu::check {

/// Filled by the first compilation. The optimised one finds the same sites in the same order.
struct KernelTables {
  std::deque<Site> sites;
  /// By the index of the function.
  std::map<unsigned, Layout> frames;
};

class KernelCheck final : public KernelObserver {
public:
  explicit KernelCheck(jit::KernelPlan &plan);

  const jit::Services &services() const override { return services_; }

  KernelTables tables;
  /// The reserved part and the static variables.
  Layout shared;
  std::size_t dynamicSharedOffset = 0;

private:
  void spreadSharedVariables(jit::KernelPlan &plan);

  std::shared_ptr<jit::Translator> translator_;
  jit::Services services_;
};

} // namespace opencuda::vgpu::check
