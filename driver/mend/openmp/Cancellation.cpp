// Clang: emits invalid device code for a parallel region that has both `cancel` and a reduction.
// Right: cancellation is always off on the device, so the device pass needs no code for it.
// Test: tests/programs/openmp/cancellation.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/Directive.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend cancellation = {};

/// The host pass checks the directive.
StmtResult dropCancellation(Directive &directive) {
  if ((directive.kind != llvm::omp::OMPD_cancel &&
       directive.kind != llvm::omp::OMPD_cancellation_point) ||
      !directive.sema.getLangOpts().OpenMPIsTargetDevice ||
      directive.context->isDependentContext() || !cancellation.isOn())
    return StmtEmpty();
  // The condition may have side effects.
  for (OMPIfClause *clause : directive.clauses<OMPIfClause>())
    return clause->getCondition();
  return directive.sema.SemaRef.ActOnNullStmt(directive.location);
}

} // namespace opencuda::mend
