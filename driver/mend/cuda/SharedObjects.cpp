// Clang: refuses a __shared__ object whose class has a constructor or destructor that does work,
//   a local variable that is `__device__ __shared__`, and an `extern __shared__` one of known size.
// Right: inside a function nvcc accepts the object with a warning, and runs neither function.
// Unless
//   device code is relocatable, it takes the `extern` variable for a definition, with a warning.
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

bool hasUnknownSize(const Declarator &declarator) {
  for (const DeclaratorChunk &chunk : declarator.type_objects())
    if (chunk.Kind != DeclaratorChunk::Paren)
      return chunk.Kind == DeclaratorChunk::Array && !chunk.Arr.NumElts;
  const DeclSpec &specifiers = declarator.getDeclSpec();
  return specifiers.getTypeSpecType() == DeclSpec::TST_typename &&
         Sema::GetTypeFromParser(specifiers.getRepAsType())->isIncompleteArrayType();
}

void warnOfSkippedWork(SemaCUDA &sema, VarDecl &variable) {
  const SourceLocation location = variable.getLocation();
  CXXConstructorDecl *constructor =
      cast<CXXConstructExpr>(variable.getInit()->IgnoreImplicit())->getConstructor();
  DiagnosticsEngine &diagnostics = sema.getDiagnostics();
  // nvcc says nothing of a constant initialiser.
  if (!constructor->isConstexpr() && !sema.isEmptyConstructor(location, constructor))
    diagnostics.Report(location, skippedConstructor.idIn(diagnostics)) << &variable;
  else if (!sema.isEmptyDestructor(location, constructor->getParent()->getDestructor()))
    diagnostics.Report(location, skippedDestructor.idIn(diagnostics)) << &variable;
}

} // namespace

bool overrulesExtern(Sema &sema, const Declarator &declarator) {
  const DeclSpec &specifiers = declarator.getDeclSpec();
  if (specifiers.getStorageClassSpec() != DeclSpec::SCS_extern ||
      !specifiers.getAttributes().hasAttribute(ParsedAttr::AT_CUDAShared) ||
      sema.getLangOpts().GPURelocatableDeviceCode || hasUnknownSize(declarator) ||
      !sharedObjects.isOn())
    return false;
  DiagnosticsEngine &diagnostics = sema.getDiagnostics();
  diagnostics.Report(declarator.getIdentifierLoc(), externIsDefinition.idIn(diagnostics));
  return true;
}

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
