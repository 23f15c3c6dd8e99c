// Clang: refuses `scan` in a template unless the variable's type depends on a parameter, because it
//   checks the directive at once but leaves the `reduction` clause to the instance.
// Right: both wait for the instance.
// Test: tests/programs/openmp/scans.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/ReductionClause.h"

#include <clang/AST/ASTContext.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend scansInTemplates = {};

/// An instance drops every implicit conversion.
Expr *deferScanItem(const ASTContext &context, Expr *item) {
  if (!scansInTemplates.isOn())
    return item;
  return ImplicitCastExpr::Create(context, context.DependentTy, CK_Dependent, item, nullptr,
                                  VK_LValue, {});
}

} // namespace opencuda::mend
