// Clang: its headers define warpSize, so a program cannot.
// Right: nvcc only declares it. Our definition turns into a declaration when the program's arrives.
// Test: tests/cli/census/language.sh
#include "driver/mend/Mend.h"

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

REPLACE_IN_CLANG(actOnDeclarator, &Sema::ActOnDeclarator,
                 "_ZN5clang4Sema15ActOnDeclaratorEPNS_5ScopeERNS_10DeclaratorE");

Decl *actOnDeclarator(Sema &sema, Scope *scope, Declarator &declarator) {
  if (sema.getLangOpts().CUDA && definesWarpSize(sema, declarator) && ownWarpSize.isOn())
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
  return actOnDeclaratorInClang(sema, scope, declarator);
}

} // namespace opencuda::mend
