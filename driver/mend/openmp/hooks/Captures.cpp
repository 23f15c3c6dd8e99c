#include "driver/mend/openmp/hooks/Captures.h"

namespace opencuda::mend {

using namespace clang;

namespace {

OMPClause *without(ASTContext &context, OMPFirstprivateClause &clause, const VarDecl *variable) {
  llvm::SmallVector<Expr *> items, copies, values;
  for (auto [item, copy, value] :
       llvm::zip(clause.varlist(), clause.private_copies(), clause.inits()))
    if (variableOf(item) != variable) {
      items.push_back(item);
      copies.push_back(copy);
      values.push_back(value);
    }
  return OMPFirstprivateClause::Create(context, clause.getBeginLoc(), clause.getBeginLoc(),
                                       clause.getEndLoc(), items, copies, values,
                                       clause.getPreInitStmt());
}

} // namespace

bool isImplicitlyFirstprivate(const VarDecl *variable, const OMPExecutableDirective &target) {
  return llvm::any_of(target.getClausesOfKind<OMPFirstprivateClause>(), [&](const auto *clause) {
    return clause->isImplicit() &&
           llvm::is_contained(llvm::map_range(clause->varlist(), variableOf), variable);
  });
}

void shareFirstprivate(ASTContext &context, OMPExecutableDirective &target, VarDecl *variable) {
  for (OMPClause *const &clause : target.clauses())
    if (auto *old = dyn_cast<OMPFirstprivateClause>(clause))
      const_cast<OMPClause *&>(clause) = without(context, *old, variable);

  const QualType type = variable->getType().getNonReferenceType();
  for (auto *part = cast<CapturedStmt>(target.getAssociatedStmt()); part;
       part = dyn_cast<CapturedStmt>(part->getCapturedStmt())) {
    if (type->isPointerType() && part == target.getCapturedStmt(llvm::omp::OMPD_target))
      continue;
    for (auto [capture, field] :
         llvm::zip(part->captures(), part->getCapturedRecordDecl()->fields()))
      if (!capture.capturesThis() && !capture.capturesVariableArrayType() &&
          capture.getCapturedVar() == variable) {
        capture = {capture.getLocation(), CapturedStmt::VCK_ByRef, variable};
        field->setType(context.getLValueReferenceType(type));
      }
  }
}

} // namespace opencuda::mend
