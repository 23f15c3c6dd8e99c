#include "tests/nesting/Region.h"

#include <algorithm>

namespace opencuda::nesting {

int Level::iterations() const {
  int product = 1;
  for (const Loop &loop : loops)
    product *= loop.extent;
  return product;
}

int Region::iterationsInside(int level) const {
  return level + 1 == depth() ? 1 : levels[level + 1].iterations() * iterationsInside(level + 1);
}

bool Region::passes(const Variable &variable) const {
  if (firstOrphan == depth() || variable.declaredAt >= firstOrphan)
    return false;
  return variable.home != Home::DeclareTarget || variable.isDeviceAddress ||
         std::any_of(variable.sharing.begin(), variable.sharing.begin() + firstOrphan,
                     [](Sharing sharing) { return sharing > Sharing::Shared; });
}

bool Region::isPointerAt(const Variable &variable, int level) const {
  return variable.isPointer || (level >= firstOrphan && passes(variable) &&
                                (language == Language::C || variable.hasVariableLength));
}

} // namespace opencuda::nesting
