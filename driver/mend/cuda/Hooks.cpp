#include "driver/mend/cuda/Hooks.h"

#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"

#include <clang/AST/GlobalDecl.h>
#include <clang/Sema/DeclSpec.h>

namespace opencuda::mend {

using namespace clang;

REPLACE_IN_CLANG(actOnDeclarator, &Sema::ActOnDeclarator,
                 "_ZN5clang4Sema15ActOnDeclaratorEPNS_5ScopeERNS_10DeclaratorE");

Decl *actOnDeclarator(Sema &sema, Scope *scope, Declarator &declarator) {
  if (!sema.getLangOpts().CUDA)
    return actOnDeclaratorInClang(sema, scope, declarator);
  makeRoomForWarpSize(sema, scope, declarator);
  // The next declarator of the same declaration shares these.
  DeclSpec &specifiers = declarator.getMutableDeclSpec();
  const DeclSpec::SCS written = specifiers.getStorageClassSpec();
  if (overrulesExtern(sema, declarator))
    specifiers.StorageClassSpec = DeclSpec::SCS_unspecified;
  Decl *declaration = actOnDeclaratorInClang(sema, scope, declarator);
  specifiers.StorageClassSpec = written;
  return declaration;
}

REPLACE_IN_CLANG(processAttributes, &Sema::ProcessDeclAttributes,
                 "_ZN5clang4Sema21ProcessDeclAttributesEPNS_5ScopeEPNS_4DeclERKNS_10DeclaratorE");

void processAttributes(Sema &sema, Scope *scope, Decl *declaration, const Declarator &declarator) {
  if (sema.getLangOpts().CUDA) {
    applySparingPragma(*declaration);
    makeSharedLocalStatic(*declaration, declarator);
  }
  processAttributesInClang(sema, scope, declaration, declarator);
}

using GenerateBody = void (*)(FunctionGenerator &, GlobalDecl, llvm::Function *, const void *);
REPLACE_IN_CLANG(generateBody, GenerateBody(),
                 "_ZN5clang7CodeGen15CodeGenFunction12GenerateCodeENS_"
                 "10GlobalDeclEPN4llvm8FunctionERKNS0_14CGFunctionInfoE");

void generateBody(FunctionGenerator &generator, GlobalDecl declaration, llvm::Function *generated,
                  const void *signature) {
  const auto &source = *cast<FunctionDecl>(declaration.getDecl());
  const bool isCuda = source.getLangOpts().CUDA;
  if (isCuda && generateStandIn(source, *generated))
    return;
  if (isCuda)
    requireInstance(source);
  generateBodyInClang(generator, declaration, generated, signature);
  if (isCuda) {
    applyFunctionQualifiers(source, *generated);
    noteKernelName(source, *generated);
  }
}

} // namespace opencuda::mend
