// Clang: has a taskloop capture its reference to a lastprivate data member before it has declared
//   that reference, and makes up a static variable in its place.
// Right: the reference is declared first.
// Test: tests/programs/openmp/taskloop_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Statements.h"

#include <clang/AST/DeclOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend taskloopMembers = {};

void generateVariable(FunctionGenerator &, const VarDecl &) asm(
    "_ZN5clang7CodeGen15CodeGenFunction11EmitVarDeclERKNS_7VarDeclE");

void declareLastMembers(FunctionGenerator &function, const OMPExecutableDirective &directive) {
  if (!isOpenMPTaskLoopDirective(directive.getDirectiveKind()) || !taskloopMembers.isOn())
    return;
  for (const auto *clause : directive.getClausesOfKind<OMPLastprivateClause>())
    for (const Expr *item : clause->varlist())
      if (const auto *standIn = dyn_cast<OMPCapturedExprDecl>(cast<DeclRefExpr>(item)->getDecl());
          standIn && standIn->getDeclContext() ==
                         directive.getInnermostCapturedStmt()->getCapturedDecl()->getParent())
        generateVariable(function, *standIn);
}

} // namespace opencuda::mend
