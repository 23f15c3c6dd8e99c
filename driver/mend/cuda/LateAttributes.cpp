// Clang: an instance of a template takes its attributes from the declaration that is visible at its
//   first use. So __launch_bounds__ and its kin are dropped if only a later definition has them.
// Right: the instance has those of the definition too.
// Test: tests/cli/census/language.sh
#include "driver/mend/Mend.h"

#include <clang/Sema/Template.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend lateAttributes = {};

namespace {

bool lacksQualifier(const FunctionDecl &instance, const FunctionDecl &pattern) {
  return llvm::any_of(pattern.attrs(), [&](const Attr *wanted) {
    return isa<AlwaysInlineAttr, AnnotateAttr, CUDALaunchBoundsAttr, NoInlineAttr>(wanted) &&
           llvm::none_of(instance.attrs(), [&](const Attr *present) {
             return present->getKind() == wanted->getKind();
           });
  });
}

using StartDefinition = Decl *(Sema::*)(Scope *, Decl *, SkipBodyInfo *, Sema::FnBodyKind);

} // namespace

REPLACE_IN_CLANG(startDefinition, StartDefinition(&Sema::ActOnStartOfFunctionDef),
                 "_ZN5clang4Sema23ActOnStartOfFunctionDefEPNS_5ScopeEPNS_4DeclEPNS_"
                 "12SkipBodyInfoENS0_10FnBodyKindE");

Decl *startDefinition(Sema &sema, Scope *scope, Decl *declaration, SkipBodyInfo *skip,
                      Sema::FnBodyKind kind) {
  if (auto *instance = dyn_cast_or_null<FunctionDecl>(declaration);
      instance && sema.getLangOpts().CUDA && instance->isTemplateInstantiation() &&
      lateAttributes.isOn())
    if (const FunctionDecl *pattern = instance->getTemplateInstantiationPattern();
        pattern && lacksQualifier(*instance, *pattern))
      sema.InstantiateAttrs(sema.getTemplateInstantiationArgs(instance,
                                                              instance->getLexicalDeclContext(),
                                                              /*Final=*/false, std::nullopt,
                                                              /*RelativeToPrimary=*/false, pattern),
                            pattern, instance);
  return startDefinitionInClang(sema, scope, declaration, skip, kind);
}

} // namespace opencuda::mend
