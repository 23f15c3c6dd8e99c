// Clang: crashes on reducing a section of a data member that an outer construct has made private.
//   It looks for the member in the item, and finds the reference that has taken its place.
// Right: that copy is reduced. The member is put back, and Clang then finds the copy by itself.
// Test: tests/programs/openmp/member_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/ReductionClause.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprOpenMP.h>
#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend sectionsOfCopies = {};

void putMemberBack(Expr *item) {
  if (!isa<ArraySectionExpr, ArraySubscriptExpr>(item->IgnoreParens()) || !sectionsOfCopies.isOn())
    return;
  Stmt **base = &*item->child_begin();
  while (isa<ArraySectionExpr, ArraySubscriptExpr, ImplicitCastExpr, ParenExpr>(*base))
    base = &*(*base)->child_begin();
  if (auto *name = dyn_cast<DeclRefExpr>(*base))
    if (auto *standIn = dyn_cast<OMPCapturedExprDecl>(name->getDecl());
        standIn && isa_and_present<MemberExpr>(standIn->getInit()))
      *base = standIn->getInit();
}

REPLACE_IN_CLANG(
    instantiateTaskReduction, &SemaOpenMP::ActOnOpenMPTaskReductionClause,
    "_ZN5clang10SemaOpenMP30ActOnOpenMPTaskReductionClauseEN4llvm8ArrayRefIPNS_4ExprEEENS_"
    "14SourceLocationES6_S6_S6_RNS_12CXXScopeSpecERKNS_19DeclarationNameInfoES5_");
REPLACE_IN_CLANG(
    instantiateInReduction, &SemaOpenMP::ActOnOpenMPInReductionClause,
    "_ZN5clang10SemaOpenMP28ActOnOpenMPInReductionClauseEN4llvm8ArrayRefIPNS_4ExprEEENS_"
    "14SourceLocationES6_S6_S6_RNS_12CXXScopeSpecERKNS_19DeclarationNameInfoES5_");

OMPClause *instantiateTaskReduction(SemaOpenMP &sema, ArrayRef<Expr *> items, SourceLocation a,
                                    SourceLocation b, SourceLocation c, SourceLocation d,
                                    CXXScopeSpec &scope, const DeclarationNameInfo &name,
                                    ArrayRef<Expr *> unresolved) {
  llvm::for_each(items, putMemberBack);
  return instantiateTaskReductionInClang(sema, items, a, b, c, d, scope, name, unresolved);
}

OMPClause *instantiateInReduction(SemaOpenMP &sema, ArrayRef<Expr *> items, SourceLocation a,
                                  SourceLocation b, SourceLocation c, SourceLocation d,
                                  CXXScopeSpec &scope, const DeclarationNameInfo &name,
                                  ArrayRef<Expr *> unresolved) {
  llvm::for_each(items, putMemberBack);
  return instantiateInReductionInClang(sema, items, a, b, c, d, scope, name, unresolved);
}

} // namespace opencuda::mend
