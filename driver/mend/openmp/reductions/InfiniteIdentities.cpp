// Clang: starts each copy of a `max` or `min` reduction at the largest finite number, so the
//   maximum of values that are all -INFINITY is -FLT_MAX.
// Right: it starts at the least or greatest value of the type, which is an infinity.
// Test: tests/programs/openmp/reduction_types.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/ReductionClause.h"

#include <clang/AST/ASTContext.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend infiniteIdentities = {};

void startFromInfinity(const ASTContext &context, ArrayRef<Expr *> copies) {
  if (context.getLangOpts().NoHonorInfs || !infiniteIdentities.isOn())
    return;
  for (Expr *copy : copies) {
    Expr *start = copy ? cast<VarDecl>(cast<DeclRefExpr>(copy)->getDecl())->getInit() : nullptr;
    auto *number = start ? dyn_cast<FloatingLiteral>(start->IgnoreImplicit()) : nullptr;
    if (number && number->getValue().isLargest())
      number->setValue(
          context, llvm::APFloat::getInf(number->getSemantics(), number->getValue().isNegative()));
  }
}

} // namespace opencuda::mend
