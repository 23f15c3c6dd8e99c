#include "runtime/vgpu/check/KernelCheck.h"

#include "runtime/vgpu/check/BlockCheck.h"
#include "runtime/vgpu/check/code/Translators.h"
#include "runtime/vgpu/jit/ModuleLayout.h"

namespace opencuda::vgpu::check {
namespace {

/// The most that any GPU gives a block.
constexpr std::size_t mostSharedBytes = 227 << 10;
constexpr std::size_t largestSharedGap = 16 << 10;

} // namespace

KernelCheck::KernelCheck(jit::KernelPlan &plan)
    : translator_(settings.kinds.any() ? checkingTranslator(tables) : debuggingTranslator()),
      services_(settings.kinds.any() ? checkedServices() : vgpu::services()) {
  services_.translator = translator_.get();
  services_.debuggable = settings.debug;
  if (settings.kinds.any())
    spreadSharedVariables(plan);
}

/// Shares the part of the window that no launch can use among the gaps between them.
void KernelCheck::spreadSharedVariables(jit::KernelPlan &plan) {
  std::vector<std::pair<std::size_t, const ptx::Variable *>> variables;
  std::size_t align = 16;
  for (const auto &[variable, offset] : plan.offsets)
    if (variable->space == ptx::Space::Shared) {
      variables.emplace_back(offset, variable);
      align = std::max(align, variable->align);
    }
  std::ranges::sort(variables);
  const bool isDynamic = !variables.empty() && variables.back().second->bytes == 0;
  const std::size_t used =
      plan.dynamicSharedOffset +
      (isDynamic ? mostSharedBytes - std::min(mostSharedBytes, plan.staticSharedBytes) : 0);
  const std::size_t spare =
      jit::sharedWindowBytes - std::min<std::size_t>(used, jit::sharedWindowBytes);
  const std::size_t gap =
      std::min(spare / (variables.size() + 1), largestSharedGap) / align * align;

  shared.append({}, 0, jit::reservedSharedBytes);
  std::size_t shift = gap;
  for (const auto &[offset, variable] : variables) {
    plan.offsets[variable] = offset + shift;
    if (variable->bytes == 0)
      continue;
    shared.append(variable->name, offset + shift, variable->bytes);
    shift += gap;
  }
  dynamicSharedOffset = plan.dynamicSharedOffset += isDynamic ? shift : shift - gap;
}

} // namespace opencuda::vgpu::check
