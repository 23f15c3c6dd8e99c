// Clang: has a taskloop capture its reference to a data member in one of its clauses before it has
//   declared that reference, and makes up a static variable in its place.
// Right: the reference is declared first.
// Test: tests/programs/openmp/taskloop_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Statements.h"

#include <clang/AST/DeclOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend taskloopMembers = {};

void declareCapturedMembers(FunctionGenerator &function, const OMPExecutableDirective &directive) {
  if (!isOpenMPTaskLoopDirective(directive.getDirectiveKind()) || !taskloopMembers.isOn())
    return;
  const CapturedStmt &region = *directive.getInnermostCapturedStmt();
  for (const CapturedStmt::Capture &capture : region.captures())
    if (const auto *standIn = capture.capturesVariable()
                                  ? dyn_cast<OMPCapturedExprDecl>(capture.getCapturedVar())
                                  : nullptr;
        standIn && standIn->getDeclContext() == region.getCapturedDecl()->getParent() &&
        isa_and_present<MemberExpr>(standIn->getInit()))
      generateVariable(function, *standIn);
}

} // namespace opencuda::mend
