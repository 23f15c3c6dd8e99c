// Clang: refuses `scan` in a template unless the variable's type depends on a parameter, because it
//   checks the directive at once but leaves the `reduction` clause to the instance.
// Right: both wait for the instance.
// Test: tests/programs/openmp/scans.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/ReductionClause.h"

#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaOpenMP.h>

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

/// A generic lambda in an instance is still a template.
static llvm::SmallVector<Expr *> deferredAgain(const SemaOpenMP &sema, ArrayRef<Expr *> items) {
  llvm::for_each(items, putMemberBack);
  llvm::SmallVector<Expr *> deferred(items);
  if (sema.SemaRef.CurContext->isDependentContext())
    for (Expr *&item : deferred)
      item = deferScanItem(sema.getASTContext(), item);
  return deferred;
}

REPLACE_IN_CLANG(instantiateInclusive, &SemaOpenMP::ActOnOpenMPInclusiveClause,
                 "_ZN5clang10SemaOpenMP26ActOnOpenMPInclusiveClauseEN4llvm8ArrayRefIPNS_4ExprEEENS_"
                 "14SourceLocationES6_S6_");
REPLACE_IN_CLANG(instantiateExclusive, &SemaOpenMP::ActOnOpenMPExclusiveClause,
                 "_ZN5clang10SemaOpenMP26ActOnOpenMPExclusiveClauseEN4llvm8ArrayRefIPNS_4ExprEEENS_"
                 "14SourceLocationES6_S6_");

OMPClause *instantiateInclusive(SemaOpenMP &sema, ArrayRef<Expr *> items, SourceLocation a,
                                SourceLocation b, SourceLocation c) {
  return instantiateInclusiveInClang(sema, deferredAgain(sema, items), a, b, c);
}

OMPClause *instantiateExclusive(SemaOpenMP &sema, ArrayRef<Expr *> items, SourceLocation a,
                                SourceLocation b, SourceLocation c) {
  return instantiateExclusiveInClang(sema, deferredAgain(sema, items), a, b, c);
}

} // namespace opencuda::mend
