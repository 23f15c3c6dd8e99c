// Clang: a generic lambda does not capture what only a lambda inside one of its directives uses,
//   and its instances are then refused.
// Right: it captures that, as it does without the directive.
// Test: tests/programs/openmp/captures.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaLambda.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend innerLambdas = {};

namespace {

bool usesThis(const Stmt &code) {
  if (const auto *member = dyn_cast<UnresolvedMemberExpr>(&code))
    return member->isImplicitAccess();
  return isa<CXXThisExpr>(code);
}

/// For the lambda whose body the parser is in.
void captureWhatIsUsed(Sema &sema, const Stmt &code) {
  if (usesThis(code))
    if (const UnsignedOrNone lambda = getStackIndexOfNearestEnclosingCaptureCapableLambda(
            sema.FunctionScopes, nullptr, sema)) {
      const unsigned index = *lambda;
      sema.CheckCXXThisCapture(code.getBeginLoc(), /*Explicit=*/false, /*BuildAndDiagnose=*/true,
                               &index);
    }

  const auto *name = dyn_cast<DeclRefExpr>(&code);
  if (!name || name->isNonOdrUse())
    return;
  auto *used = const_cast<ValueDecl *>(name->getDecl());
  const VarDecl *variable = used->getPotentiallyDecomposedVarDecl();
  if (!variable || !variable->hasLocalStorage() ||
      sema.CurContext->Encloses(variable->getDeclContext()))
    return;
  if (const UnsignedOrNone lambda =
          getStackIndexOfNearestEnclosingCaptureCapableLambda(sema.FunctionScopes, used, sema))
    sema.MarkCaptureUsedInEnclosingContext(used, name->getLocation(), *lambda);
}

} // namespace

void captureForInnerLambdas(Directive &directive, const Stmt *made) {
  if (!isLambdaCallOperator(directive.context) || !directive.context->isDependentContext() ||
      !innerLambdas.isOn())
    return;
  contains(made, [&](const Stmt &lambda) {
    return isa<LambdaExpr>(lambda) && contains(&lambda, [&](const Stmt &code) {
             captureWhatIsUsed(directive.sema.SemaRef, code);
             return false;
           });
  });
}

} // namespace opencuda::mend
