// Clang: puts every firstprivate item of a deferred target region in its task. It crashes on a
//   constant that the region has no need to capture, and overruns the task with an array of
//   variable length.
// Right: the task needs no copy of the constant. With such an array the region runs at once, and
//   so can read the original.
// Test: tests/programs/openmp/variable_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Mapping.h"
#include "driver/mend/openmp/hooks/Statements.h"
#include "driver/mend/openmp/hooks/VariableItems.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend targetTaskItems = {};

void withItemsThatFitTask(const OMPExecutableDirective &target,
                          llvm::function_ref<void()> generate) {
  if (!targetTaskItems.isOn())
    return generate();
  const CapturedStmt *task = target.getCapturedStmt(llvm::omp::OMPD_task);
  bool needsOriginal = false;
  HiddenItems hidden;
  for (const auto *clause : target.getClausesOfKind<OMPFirstprivateClause>()) {
    needsOriginal |= llvm::any_of(clause->varlist(), hasVariableLength);
    hidden.hide(*clause, [&](const Expr *item) {
      return hasVariableLength(item) || !task->capturesVariable(cast<VarDecl>(variableOf(item)));
    });
  }
  if (needsOriginal)
    removeClauses(target, llvm::omp::OMPC_nowait);
  generate();
}

} // namespace opencuda::mend
