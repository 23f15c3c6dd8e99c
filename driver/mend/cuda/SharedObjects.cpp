// Clang: refuses a __shared__ object whose class has a constructor or destructor that does work.
// Right: inside a function nvcc accepts it, and runs neither.
// Test: tests/programs/cuda/language_shared_objects.cu
#include "driver/mend/Mend.h"

#include <clang/AST/ExprCXX.h>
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

} // namespace

REPLACE_IN_CLANG(checkInitializer, &SemaCUDA::checkAllowedInitializer,
                 "_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE");

void checkInitializer(SemaCUDA &sema, VarDecl *variable) {
  if (variable->hasAttr<CUDASharedAttr>() && variable->isLocalVarDecl() &&
      !variable->isTemplated() && isDefaultConstructed(*variable) && sharedObjects.isOn()) {
    variable->setInit(nullptr);
    variable->addAttr(NoDestroyAttr::CreateImplicit(sema.getASTContext()));
  }
  checkInitializerInClang(sema, variable);
}

} // namespace opencuda::mend
