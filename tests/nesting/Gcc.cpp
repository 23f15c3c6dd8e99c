#include "tests/nesting/Gcc.h"

#include <algorithm>

namespace opencuda::nesting {
namespace {

/// Its lanes' copies of a section, or of a variable-length array, start in the wrong place.
bool reducesSectionInLanes(const Region &region, const Variable &variable) {
  for (int level = 0; level < region.depth(); ++level) {
    const Directive &directive = region.levels[level].directive;
    if (variable.sharing[level] == Sharing::Reduction &&
        (directive.has(Leaf::Simd) || directive.hasGenericLoop()) &&
        (variable.spelling != Variable::Name || variable.hasVariableLength))
      return true;
  }
  return false;
}

bool troublesGcc(const Region &region, const Variable &variable) {
  bool isInClause = std::ranges::max(variable.sharing) > Sharing::Implicit ||
                    variable.isDeviceAddress || variable.wrapper == Variable::Task;
  bool isScannedSection = region.scans(variable) && (variable.rank > 0 || region.passes(variable));
  return variable.home == Home::DeclareTargetLink ||
         (variable.home == Home::Member && isInClause) || variable.sharing[0] == Sharing::Linear ||
         isScannedSection || reducesSectionInLanes(region, variable);
}

} // namespace

void avoidFaultsOfGcc(Region &region) {
  // It crashes on most clauses in a lambda. No value depends on the lambda.
  region.lambda = Lambda::None;
  std::erase_if(region.variables,
                [&](const Variable &variable) { return troublesGcc(region, variable); });
}

} // namespace opencuda::nesting
