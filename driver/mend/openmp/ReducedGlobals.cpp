// Clang: on a combined target construct, reduces a section of a global or static array into the
//   host's variable, which the device does not have.
// Right: it is reduced into the mapped copy, which the region captures.
// Test: tests/programs/openmp/global_items.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/Directive.h"

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend reducedGlobals = {};

/// Clang does not install the headers of its code generator.
struct FunctionGenerator;

namespace {

using Outline = llvm::Function *(*)(FunctionGenerator &, const CapturedStmt &,
                                    const OMPExecutableDirective &);

/// The clauses were read before the region began, so their names do not refer to its captures.
llvm::SmallVector<DeclRefExpr *> uncapturedNames(const CapturedStmt &region,
                                                 const OMPExecutableDirective &directive) {
  llvm::SmallVector<DeclRefExpr *> names;
  const auto note = [&](const Stmt &code) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&code);
        name && !name->refersToEnclosingVariableOrCapture())
      if (const auto *variable = dyn_cast<VarDecl>(name->getDecl());
          variable && variable->hasGlobalStorage() && region.capturesVariable(variable))
        names.push_back(const_cast<DeclRefExpr *>(name));
    return false;
  };
  for (const auto *clause : directive.getClausesOfKind<OMPReductionClause>())
    for (const Expr *item : clause->varlist())
      if (!isa<DeclRefExpr>(item))
        contains(item, note);
  return names;
}

} // namespace

REPLACE_IN_CLANG(outlineRegion, Outline(),
                 "_ZN5clang7CodeGen15CodeGenFunction34GenerateOpenMPCapturedStmtFunctionERKNS_"
                 "12CapturedStmtERKNS_22OMPExecutableDirectiveE");

llvm::Function *outlineRegion(FunctionGenerator &generator, const CapturedStmt &region,
                              const OMPExecutableDirective &directive) {
  llvm::SmallVector<DeclRefExpr *> names;
  if (isOpenMPTargetExecutionDirective(directive.getDirectiveKind()) && reducedGlobals.isOn())
    names = uncapturedNames(region, directive);
  // Outside the region, the same expressions say what to map.
  for (DeclRefExpr *name : names)
    name->DeclRefExprBits.RefersToEnclosingVariableOrCapture = true;
  llvm::Function *function = outlineRegionInClang(generator, region, directive);
  for (DeclRefExpr *name : names)
    name->DeclRefExprBits.RefersToEnclosingVariableOrCapture = false;
  return function;
}

} // namespace opencuda::mend
