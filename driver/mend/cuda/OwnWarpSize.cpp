// Clang: its headers define warpSize, so a program cannot.
// Right: nvcc only declares it. Our definition turns into a declaration when the program's arrives.
// Test: tests/cli/census/language.sh
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/Hooks.h"

#include <clang/Sema/DeclSpec.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend ownWarpSize = {};

namespace {

bool definesWarpSize(Sema &sema, const Declarator &declarator) {
  return declarator.getIdentifier() && declarator.getIdentifier()->isStr("warpSize") &&
         sema.CurContext->getRedeclContext()->isTranslationUnit() &&
         declarator.getCXXScopeSpec().isEmpty() &&
         (declarator.hasInitializer() ||
          declarator.getDeclSpec().getStorageClassSpec() != DeclSpec::SCS_extern);
}

} // namespace

void makeRoomForWarpSize(Sema &sema, Scope *scope, const Declarator &declarator) {
  if (definesWarpSize(sema, declarator) && ownWarpSize.isOn())
    if (auto *builtIn = dyn_cast_or_null<VarDecl>(
            sema.LookupSingleName(scope, declarator.getIdentifier(), declarator.getIdentifierLoc(),
                                  Sema::LookupOrdinaryName));
        builtIn && sema.getSourceManager().isInSystemHeader(builtIn->getLocation())) {
      // This fixes the linkage as internal, before `extern` could change it.
      builtIn->getLinkageInternal();
      builtIn->setInit(nullptr);
      builtIn->setStorageClass(SC_Extern);
      builtIn->dropAttrs<CUDADeviceAttr, CUDAConstantAttr>();
    }
}

} // namespace opencuda::mend
