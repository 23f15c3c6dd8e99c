// Clang: crashes on a section in a task's `in_reduction` clause if the task's body does not use the
//   variables of its bounds. The task evaluates them, but neither shares nor copies them.
// Right: those that it does not share are firstprivate.
// Test: tests/programs/openmp/host_in_reduction.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <clang/AST/DeclOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend taskSections = {};

void copyBoundsOfSections(Directive &directive, const Stmt *body) {
  const auto *task = dyn_cast_or_null<CapturedStmt>(body);
  if (!task || !isOpenMPTaskingDirective(directive.kind) ||
      directive.context->isDependentContext() || !taskSections.isOn())
    return;
  llvm::SmallVector<Expr *> bounds;
  for (const OMPInReductionClause *clause : directive.clauses<OMPInReductionClause>())
    for (const Expr *item : clause->varlist())
      contains(item, [&](const Stmt &code) {
        const auto *name = dyn_cast<DeclRefExpr>(&code);
        const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
        if (variable && variable->hasLocalStorage() && !name->isNonOdrUse() &&
            variable != variableOf(item) && !task->capturesVariable(variable))
          bounds.push_back(const_cast<DeclRefExpr *>(name));
        // Clang does not mark the name of a data member's stand-in as that of a capture.
        if (isa_and_present<OMPCapturedExprDecl>(variable) && task->capturesVariable(variable))
          const_cast<DeclRefExpr *>(name)->DeclRefExprBits.RefersToEnclosingVariableOrCapture =
              true;
        return false;
      });
  // Without a place, the clause counts as implicit.
  if (OMPClause *copies = directive.sema.ActOnOpenMPFirstprivateClause(bounds, {}, {}, {}))
    directive.added.push_back(copies);
}

} // namespace opencuda::mend
