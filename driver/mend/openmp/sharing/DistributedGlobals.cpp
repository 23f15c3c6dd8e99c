// Clang: in `distribute parallel for`, has the threads copy a lastprivate `declare target` variable
//   to the variable itself. The last team then overwrites that with a copy that nothing has set.
// Right: the threads copy it to their team's private copy, as they do any other variable.
// Test: tests/programs/openmp/member_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend distributedGlobals = {};

void passCopiesOfTeam(OMPExecutableDirective &made) {
  if (!isOpenMPLoopBoundSharingDirective(made.getDirectiveKind()) ||
      isOpenMPGenericLoopDirective(made.getDirectiveKind()) || !distributedGlobals.isOn())
    return;
  for (const auto *clause : made.getClausesOfKind<OMPLastprivateClause>())
    for (Expr *argument : made.getInnermostCapturedStmt()->capture_inits())
      // The generator looks for a private copy of a global only if its name has this mark.
      if (auto *name = dyn_cast_or_null<DeclRefExpr>(argument);
          name &&
          llvm::is_contained(llvm::map_range(clause->varlist(), variableOf), variableOf(name)))
        name->DeclRefExprBits.RefersToEnclosingVariableOrCapture = true;
}

} // namespace opencuda::mend
