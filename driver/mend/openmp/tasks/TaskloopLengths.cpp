// Clang: crashes on an array of variable length that is lastprivate to a taskloop.
// Right: a task has no room for one, so it is an error, as it is in `private` and `firstprivate`.
// Test: tests/cli/openmp-device/taskloop-lengths-are-refused.sh
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/CapturedRegions.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend taskloopLengths = {};

void refuseVariableLastValues(const Directive &directive) {
  if (!isOpenMPTaskLoopDirective(directive.kind) || !taskloopLengths.isOn())
    return;
  DiagnosticsEngine &diagnostics = directive.sema.SemaRef.Diags;
  for (const OMPLastprivateClause *clause : directive.clauses<OMPLastprivateClause>())
    for (const Expr *item : clause->varlist())
      if (item->getType()->isVariableArrayType())
        reportError(diagnostics, item->getExprLoc(),
                    "an array of variable length cannot be lastprivate to a taskloop");
}

} // namespace opencuda::mend
