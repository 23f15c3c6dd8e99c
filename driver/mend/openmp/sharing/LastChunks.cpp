// Clang: lets the threads of a dynamic loop on the host steal chunks. The one that ran the last
//   chunk forgets so when it steals an earlier one, and no last value is copied out.
// Right: a loop with last values is monotonic, which is always allowed, and so has no stealing.
// Test: tests/programs/openmp/conditional_last_values.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend lastChunks = {};

void keepChunksInOrder(Directive &directive) {
  // The counter of a simd loop has a last value without any clause.
  const bool hasLastValues =
      isOpenMPSimdDirective(directive.kind) ||
      llvm::any_of(directive.written, llvm::IsaPred<OMPLastprivateClause, OMPLinearClause>);
  if (!hasLastValues || directive.sema.getLangOpts().OpenMPIsTargetDevice ||
      directive.context->isDependentContext() || !lastChunks.isOn())
    return;
  for (OMPClause *&clause : directive.written)
    if (auto *old = dyn_cast<OMPScheduleClause>(clause);
        old && (old->getScheduleKind() == OMPC_SCHEDULE_dynamic ||
                old->getScheduleKind() == OMPC_SCHEDULE_runtime))
      clause = new (directive.sema.getASTContext()) OMPScheduleClause(
          old->getBeginLoc(), old->getLParenLoc(), old->getScheduleKindLoc(), old->getCommaLoc(),
          old->getEndLoc(), old->getScheduleKind(), old->getChunkSize(), old->getPreInitStmt(),
          OMPC_SCHEDULE_MODIFIER_monotonic, {}, OMPC_SCHEDULE_MODIFIER_unknown, {});
}

} // namespace opencuda::mend
