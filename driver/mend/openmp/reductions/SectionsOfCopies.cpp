// Clang: crashes on reducing a section of a data member that an outer construct has made private.
//   It looks for the member in the item, and finds the reference that has taken its place.
// Right: that copy is reduced. The member is put back, and Clang then finds the copy by itself.
// Test: tests/programs/openmp/member_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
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
  auto *name = dyn_cast<DeclRefExpr>(*base);
  auto *standIn = name ? dyn_cast<OMPCapturedExprDecl>(name->getDecl()) : nullptr;
  Expr *member = standIn ? standIn->getInit() : nullptr;
  // `scan` must name what its loop reduces, which NestedMemberSections.cpp has hidden.
  if (auto *hidden = dyn_cast_or_null<OpaqueValueExpr>(member);
      hidden && currentDirective()->kind == llvm::omp::OMPD_scan)
    member = hidden->getSourceExpr();
  if (isa_and_present<MemberExpr>(member))
    *base = member;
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
