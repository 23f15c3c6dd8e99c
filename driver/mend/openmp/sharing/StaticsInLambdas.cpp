// Clang: has a `[=]` lambda in a target region copy a static local. The lambda then works on that
//   copy.
// Right: a lambda never copies a static variable. It refers to it.
// Test: tests/programs/openmp/statics_in_lambdas.cpp
#include "driver/mend/Mend.h"

#include <clang/Sema/ScopeInfo.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend staticsInLambdas = {};

static void referToStatics(Sema &sema) {
  for (sema::Capture &capture : cast<sema::LambdaScopeInfo>(sema.FunctionScopes.back())->Captures) {
    if (!capture.isVariableCapture() || !capture.isCopyCapture())
      continue;
    auto *variable = dyn_cast<VarDecl>(capture.getVariable());
    if (!variable || !variable->isStaticLocal() || !staticsInLambdas.isOn())
      continue;
    capture = sema::Capture(
        variable, /*Block=*/false, /*ByRef=*/true, capture.isNested(), capture.getLocation(), {},
        sema.Context.getLValueReferenceType(variable->getType().getNonReferenceType()),
        capture.isInvalid());
    capture.markUsed(/*IsODRUse=*/true);
  }
}

REPLACE_IN_CLANG(endParsedLambda, &Sema::ActOnLambdaExpr,
                 "_ZN5clang4Sema15ActOnLambdaExprENS_14SourceLocationEPNS_4StmtE");
REPLACE_IN_CLANG(endInstantiatedLambda, &Sema::BuildLambdaExpr,
                 "_ZN5clang4Sema15BuildLambdaExprENS_14SourceLocationES1_");

ExprResult endParsedLambda(Sema &sema, SourceLocation start, Stmt *body) {
  referToStatics(sema);
  return endParsedLambdaInClang(sema, start, body);
}

ExprResult endInstantiatedLambda(Sema &sema, SourceLocation start, SourceLocation end) {
  referToStatics(sema);
  return endInstantiatedLambdaInClang(sema, start, end);
}

} // namespace opencuda::mend
