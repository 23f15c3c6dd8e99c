// Clang: replaces a local reference to a global variable by that variable, also inside a target
//   region, where the global does not exist.
// Right: the region captures the reference, and reaches the mapped copy through it.
// Test: tests/programs/openmp/host_privatized_globals.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Mapping.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend referencesToGlobals = {};

namespace {

/// Constants are left to be folded, since the device can read those.
bool isLocalReference(const ValueDecl *declaration) {
  const auto *variable = dyn_cast<VarDecl>(declaration);
  return variable && variable->hasLocalStorage() && variable->getType()->isReferenceType() &&
         !variable->isConstexpr() && variable->hasInit() &&
         !variable->getInit()->IgnoreParenImpCasts()->getType().isConstant(
             variable->getASTContext());
}

/// The result is a tagged pointer, which is null if the name is not a constant.
using Fold = void *(*)(FunctionGenerator &, const DeclRefExpr *);

} // namespace

bool mustCaptureReference(const ValueDecl *variable) {
  if (!isLocalReference(variable) || !referencesToGlobals.isOn())
    return false;
  const Directive *region = currentDirective();
  while (region && !isOpenMPTargetExecutionDirective(region->kind))
    region = region->parent;
  return region && variable->getDeclContext()->Encloses(region->context);
}

REPLACE_IN_CLANG(foldName, Fold(),
                 "_ZN5clang7CodeGen15CodeGenFunction17tryEmitAsConstantEPKNS_11DeclRefExprE");

void *foldName(FunctionGenerator &function, const DeclRefExpr *name) {
  const ValueDecl *variable = name->getDecl();
  if (name->refersToEnclosingVariableOrCapture() && !name->isNonOdrUse() &&
      isLocalReference(variable) && variable->getLangOpts().OpenMP && referencesToGlobals.isOn())
    return nullptr;
  return foldNameInClang(function, name);
}

} // namespace opencuda::mend
