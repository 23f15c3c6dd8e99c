#include "targets/Processor.h"

#include "Families.h"

#include <algorithm>

namespace opencuda::targets {
namespace {

struct SuffixRule {
  Suffix suffix;
  unsigned firstSm;
  PtxVersion firstPtx;
};

constexpr SuffixRule suffixRules[] = {
    {Suffix::None, 0, {}},
    {Suffix::Family, 100, {8, 8}},
    {Suffix::Specific, 90, {8, 0}},
};

} // namespace

std::span<const Processor> processors() {
  // Never freed, so that programs can still call the runtime from their exit handlers.
  static const auto *all = [] {
    auto *rows = new std::vector<Processor>;
    for (auto family : std::initializer_list<std::span<const Processor>>{OPENCUDA_FAMILIES})
      rows->insert(rows->end(), family.begin(), family.end());
    return rows;
  }();
  return *all;
}

const Processor *findProcessor(unsigned sm) {
  const auto all = processors();
  const auto found = std::ranges::find(all, sm, &Processor::sm);
  return found == all.end() ? nullptr : &*found;
}

std::vector<Arch> allArchs() {
  std::vector<Arch> archs;
  for (const Processor &processor : processors())
    for (const SuffixRule &rule : suffixRules)
      if (processor.sm >= rule.firstSm)
        archs.push_back({processor.sm, rule.suffix});
  return archs;
}

PtxVersion firstPtxFor(Arch arch) {
  const auto *rule = std::ranges::find(suffixRules, arch.suffix, &SuffixRule::suffix);
  return std::max(findProcessor(arch.sm)->firstPtx, rule->firstPtx);
}

} // namespace opencuda::targets
