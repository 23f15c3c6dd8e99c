// Clang: passes a scalar of a lastprivate or linear clause to a combined target construct by value,
//   so its last value stays on the device.
// Right: such a variable is treated as if it were in map(tofrom:) too (OpenMP 5.2, section 17.2).
// Test: tests/programs/openmp/last_values.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <clang/AST/DeclOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend lastValues = {};

namespace {

bool startsFromItsValue(const Directive &directive, const ValueDecl *variable) {
  const auto names = [&](auto *clause) {
    return llvm::is_contained(llvm::map_range(clause->varlist(), variableOf), variable);
  };
  return llvm::any_of(directive.clauses<OMPLinearClause>(), names) ||
         llvm::any_of(directive.clauses<OMPFirstprivateClause>(), names);
}

/// `pointer[:0]`, by which it comes to point at the device's copy of data that is mapped.
Expr *emptySectionOf(const Directive &directive, Expr *pointer) {
  const QualType pointee = pointer->getType()->getPointeeType();
  if (!pointer->getType()->isPointerType() || pointee->isIncompleteType() ||
      pointee->isFunctionType())
    return nullptr;
  const SourceLocation at = directive.location;
  Expr *zero = directive.sema.SemaRef.ActOnIntegerConstant(at, 0).get();
  return directive.sema.ActOnOMPArraySectionExpr(pointer, at, nullptr, at, {}, zero, nullptr, at)
      .get();
}

} // namespace

void mapLastValues(Directive &directive) {
  if (!isOpenMPTargetExecutionDirective(directive.kind) || !lastValues.isOn())
    return;
  llvm::SmallPtrSet<const ValueDecl *, 8> mapped;
  for (OMPMapClause *clause : directive.clauses<OMPMapClause>())
    mapped.insert_range(llvm::map_range(clause->varlist(), variableOf));

  llvm::SmallVector<Expr *> items;
  const auto add = [&](Expr *item) {
    // A data member waits for the instance, where Clang refers to it by a variable of its own. So
    // does what may turn out to be a pointer.
    const auto *variable = dyn_cast_or_null<VarDecl>(variableOf(item));
    if (!variable || item->isTypeDependent() || !mapped.insert(variable).second)
      return;
    // If the region uses other members, they are copied back together, and this must be among them.
    // A map of the whole object names no variable.
    if (const auto *standIn = dyn_cast<OMPCapturedExprDecl>(variable);
        standIn && !mapped.contains(nullptr) &&
        mapped.insert(variableOf(standIn->getInit())).second)
      items.push_back(const_cast<Expr *>(standIn->getInit()));
    items.push_back(item);
    if (Expr *section =
            startsFromItsValue(directive, variable) ? emptySectionOf(directive, item) : nullptr)
      items.push_back(section);
  };
  const auto collect = [&](auto clauses) {
    for (auto *clause : clauses)
      llvm::for_each(clause->varlist(), add);
  };
  collect(directive.clauses<OMPLastprivateClause>());
  collect(directive.clauses<OMPLinearClause>());
  if (!items.empty())
    directive.addMap(OMPC_MAP_tofrom, items);
}

} // namespace opencuda::mend
