// Clang: refuses a variable in `reduction`, `firstprivate` or `lastprivate` of a worksharing
//   or `distribute` construct if nothing has made it shared. So it refuses a local directly in a
//   target region, and a reference in an orphaned construct.
// Right: the region's team is one thread, which shares all that it sees, and a reference may name
//   something shared. While Clang checks the clause, the items pass for static variables.
// Test: tests/programs/openmp/host_fallback_team.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/ReductionClause.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend loneReductions = {};

static bool sharesOuterWork(OpenMPDirectiveKind kind) {
  return isOpenMPDistributeDirective(kind)
             ? !isOpenMPTeamsDirective(kind)
             : isOpenMPWorksharingDirective(kind) && !isOpenMPParallelDirective(kind);
}

OMPClause *withItemsShared(ArrayRef<Expr *> items, llvm::function_ref<OMPClause *()> makeClause) {
  const Directive *directive = currentDirective();
  if (!directive || (directive->parent && directive->parent->kind != llvm::omp::OMPD_target) ||
      !sharesOuterWork(directive->kind) || !loneReductions.isOn())
    return makeClause();
  llvm::SmallVector<std::pair<VarDecl *, StorageClass>> disguised;
  for (const Expr *item : items)
    if (auto *variable = dyn_cast_or_null<VarDecl>(const_cast<ValueDecl *>(variableOf(item)));
        variable && variable->hasLocalStorage() &&
        (directive->parent || variable->getType()->isReferenceType())) {
      disguised.emplace_back(variable, variable->getStorageClass());
      variable->setStorageClass(SC_Static);
    }
  OMPClause *clause = makeClause();
  for (auto [variable, storage] : disguised)
    variable->setStorageClass(storage);
  return clause;
}

REPLACE_IN_CLANG(instantiateReduction, &SemaOpenMP::ActOnOpenMPReductionClause,
                 "_ZN5clang10SemaOpenMP26ActOnOpenMPReductionClauseEN4llvm8ArrayRefIPNS_"
                 "4ExprEEENS0_19OpenMPVarListDataTy30OpenMPReductionClauseModifiersENS_"
                 "14SourceLocationES8_S8_S8_S8_RNS_12CXXScopeSpecERKNS_19DeclarationNameInfoES5_");

OMPClause *
instantiateReduction(SemaOpenMP &sema, ArrayRef<Expr *> items,
                     SemaOpenMP::OpenMPVarListDataTy::OpenMPReductionClauseModifiers modifiers,
                     SourceLocation a, SourceLocation b, SourceLocation c, SourceLocation d,
                     SourceLocation e, CXXScopeSpec &scope, const DeclarationNameInfo &name,
                     ArrayRef<Expr *> unresolved) {
  llvm::for_each(items, putMemberBack);
  return withItemsShared(items, [&] {
    return instantiateReductionInClang(sema, items, modifiers, a, b, c, d, e, scope, name,
                                       unresolved);
  });
}

REPLACE_IN_CLANG(instantiateFirstprivate, &SemaOpenMP::ActOnOpenMPFirstprivateClause,
                 "_ZN5clang10SemaOpenMP29ActOnOpenMPFirstprivateClauseEN4llvm8ArrayRefIPNS_"
                 "4ExprEEENS_14SourceLocationES6_S6_");

OMPClause *instantiateFirstprivate(SemaOpenMP &sema, ArrayRef<Expr *> items, SourceLocation a,
                                   SourceLocation b, SourceLocation c) {
  return withItemsShared(items,
                         [&] { return instantiateFirstprivateInClang(sema, items, a, b, c); });
}

} // namespace opencuda::mend
