// Clang: refuses a __shared__ object whose class has a constructor or destructor that does work,
//   and a local variable that is `__device__ __shared__`.
// Right: inside a function nvcc accepts both. It warns of the object, and runs neither function.
// Test: tests/programs/cuda/language_shared_objects.cu
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/Hooks.h"
#include "driver/mend/cuda/Warnings.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Sema/DeclSpec.h>
#include <clang/Sema/SemaCUDA.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend sharedObjects = {};

namespace {

bool isDefaultConstructed(const VarDecl &variable) {
  const auto *construction = variable.hasInit()
                                 ? dyn_cast<CXXConstructExpr>(variable.getInit()->IgnoreImplicit())
                                 : nullptr;
  return construction && construction->getConstructor()->isDefaultConstructor() &&
         construction->getParenOrBraceRange().isInvalid();
}

void warnOfSkippedWork(SemaCUDA &sema, VarDecl &variable) {
  const SourceLocation location = variable.getLocation();
  CXXConstructorDecl *constructor =
      cast<CXXConstructExpr>(variable.getInit()->IgnoreImplicit())->getConstructor();
  DiagnosticsEngine &diagnostics = sema.getDiagnostics();
  if (!sema.isEmptyConstructor(location, constructor))
    diagnostics.Report(location, skippedConstructor.idIn(diagnostics)) << &variable;
  else if (!sema.isEmptyDestructor(location, constructor->getParent()->getDestructor()))
    diagnostics.Report(location, skippedDestructor.idIn(diagnostics)) << &variable;
}

} // namespace

/// Clang does this too, but only after it has checked __device__.
void makeSharedLocalStatic(Decl &declaration, const Declarator &declarator) {
  if (auto *variable = dyn_cast<VarDecl>(&declaration);
      variable && variable->isLocalVarDecl() && variable->getStorageClass() == SC_None &&
      declarator.getDeclSpec().getAttributes().hasAttribute(ParsedAttr::AT_CUDAShared) &&
      sharedObjects.isOn())
    variable->setStorageClass(SC_Static);
}

REPLACE_IN_CLANG(checkInitializer, &SemaCUDA::checkAllowedInitializer,
                 "_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE");

void checkInitializer(SemaCUDA &sema, VarDecl *variable) {
  if (variable->hasAttr<CUDASharedAttr>() && variable->isLocalVarDecl() &&
      !variable->isTemplated() && isDefaultConstructed(*variable) && sharedObjects.isOn()) {
    warnOfSkippedWork(sema, *variable);
    variable->setInit(nullptr);
    variable->addAttr(NoDestroyAttr::CreateImplicit(sema.getASTContext()));
  }
  checkInitializerInClang(sema, variable);
}

} // namespace opencuda::mend
