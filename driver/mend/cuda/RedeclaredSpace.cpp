// Clang: declarations of one function that differ in __host__ or __device__ are overloads, and an
//   error if one of them has both or is defined outside its class or namespace.
// Right: for nvcc they are one function, which is __host__ __device__. A __host__ and a __device__
//   function that can overload each other still do, as Clang's own headers need.
// Test: tests/programs/cuda/redeclared_spaces.cu
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/ExecutionSpaces.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Sema/Lookup.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend redeclaredSpace = {};

namespace {

/// The earlier function that `function` declares again, in another space; or null.
FunctionDecl *redeclaredBy(Sema &sema, FunctionDecl &function, const LookupResult &earlier) {
  const CUDAFunctionTarget space = writtenSpaceOf(function);
  FunctionDecl *match = nullptr;
  for (NamedDecl *found : earlier) {
    FunctionDecl *old = isa<UsingShadowDecl>(found) ? nullptr : found->getAsFunction();
    if (!old || old->isImplicit() ||
        sema.IsOverload(&function, old, /*UseMemberUsingDeclRules=*/false,
                        /*ConsiderCudaAttrs=*/false))
      continue;
    if (match || writtenSpaceOf(*old) == space)
      return nullptr;
    match = old;
  }
  if (!match || llvm::is_contained({space, writtenSpaceOf(*match)}, CUDAFunctionTarget::Global))
    return nullptr;
  const bool canOverload =
      !llvm::is_contained({space, writtenSpaceOf(*match)}, CUDAFunctionTarget::HostDevice) &&
      !function.getQualifier() && !function.isFunctionTemplateSpecialization();
  return canOverload ? nullptr : match;
}

/// The classes that have been instantiated from `pattern`, which may be a member of a template.
llvm::SmallVector<CXXRecordDecl *> instancesOf(CXXRecordDecl &pattern) {
  llvm::SmallVector<CXXRecordDecl *> instances;
  ClassTemplateDecl *primary = pattern.getDescribedClassTemplate();
  if (const auto *partial = dyn_cast<ClassTemplatePartialSpecializationDecl>(&pattern))
    primary = partial->getSpecializedTemplate();
  if (primary)
    llvm::append_range(instances, primary->specializations());
  if (auto *outer = dyn_cast<CXXRecordDecl>(pattern.getDeclContext()))
    for (CXXRecordDecl *outerInstance : instancesOf(*outer))
      for (NamedDecl *member : outerInstance->lookup(pattern.getDeclName())) {
        if (auto *nested = dyn_cast<ClassTemplateDecl>(member))
          llvm::append_range(instances, nested->specializations());
        else if (auto *record = dyn_cast<CXXRecordDecl>(member))
          instances.push_back(record);
      }
  return instances;
}

void serveBothSides(FunctionDecl &function) {
  ASTContext &context = function.getASTContext();
  for (FunctionDecl *declaration : function.redecls()) {
    declaration->dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
    declaration->addAttr(CUDAHostAttr::Create(context, declaration->getLocation()));
    declaration->addAttr(CUDADeviceAttr::Create(context, declaration->getLocation()));
  }
  if (FunctionTemplateDecl *pattern = function.getDescribedFunctionTemplate())
    for (FunctionDecl *instance : pattern->specializations())
      serveBothSides(*instance);
}

/// A class template that was used before its member's definition has a copy of the declaration.
void serveBothSidesInInstances(FunctionDecl &member) {
  if (auto *pattern = dyn_cast<CXXRecordDecl>(member.getDeclContext()))
    for (CXXRecordDecl *instance : instancesOf(*pattern))
      for (Decl *each : instance->decls())
        if (FunctionDecl *copy = each->getAsFunction();
            copy && copy->getLocation() == member.getFirstDecl()->getLocation())
          serveBothSides(*copy);
}

void merge(Sema &sema, FunctionDecl &function, FunctionDecl &old) {
  const CUDAFunctionTarget otherSide =
      sema.getLangOpts().CUDAIsDevice ? CUDAFunctionTarget::Host : CUDAFunctionTarget::Device;
  const bool wasLeftOut = sema.CUDA().IdentifyTarget(&old) == otherSide;
  serveBothSides(function);
  serveBothSides(old);
  serveBothSidesInInstances(old);
  if (FunctionDecl *definition = old.getDefinition();
      definition && wasLeftOut && !definition->isTemplated())
    sema.getASTConsumer().HandleInterestingDecl(DeclGroupRef(definition));
}

} // namespace

REPLACE_IN_CLANG(checkOverload, &Sema::CheckOverload,
                 "_ZN5clang4Sema13CheckOverloadEPNS_5ScopeEPNS_12FunctionDeclERKNS_"
                 "12LookupResultERPNS_9NamedDeclEb");

OverloadKind checkOverload(Sema &sema, Scope *scope, FunctionDecl *function,
                           const LookupResult &earlier, NamedDecl *&match, bool isUsing) {
  if (sema.getLangOpts().CUDA && !isUsing && redeclaredSpace.isOn())
    if (FunctionDecl *old = redeclaredBy(sema, *function, earlier))
      merge(sema, *function, *old);
  return checkOverloadInClang(sema, scope, function, earlier, match, isUsing);
}

} // namespace opencuda::mend
