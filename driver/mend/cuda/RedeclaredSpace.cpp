// Clang: declarations of one function that differ in __host__ or __device__ are overloads, and an
//   error if one of them has both or is defined outside its class or namespace.
// Right: for nvcc they are one function, which is __host__ __device__. A __host__ and a __device__
//   function still overload each other if each has a definition or a prototype of its own.
// Test: tests/programs/cuda/redeclared_spaces.cu
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/ExecutionSpaces.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Scope.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend redeclaredSpace = {};

namespace {

/// The parser enters the scope of a body before it declares the function.
bool isBeingDefined(Sema &sema) {
  return sema.getCurScope()->isFunctionScope() && sema.CurContext->isFileContext();
}

/// Of a __host__ and a __device__ function, whether they are meant as overloads.
bool areOverloads(Sema &sema, const FunctionDecl &function, const FunctionDecl &old) {
  if (function.getQualifier() || function.isFunctionTemplateSpecialization())
    return false;
  if (sema.inTemplateInstantiation() ||
      sema.getSourceManager().isInSystemHeader(old.getLocation()) ||
      !function.getDeclContext()->getRedeclContext()->Equals(
          old.getDeclContext()->getRedeclContext()))
    return true;
  const auto isPlainFriend = [](const FunctionDecl &each) {
    return each.getFriendObjectKind() && !each.hasAttr<CUDAHostAttr>() &&
           !each.hasAttr<CUDADeviceAttr>();
  };
  return isBeingDefined(sema) ? old.isDefined() : !isPlainFriend(function) && !isPlainFriend(old);
}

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
      areOverloads(sema, function, *match);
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

void setSpace(FunctionDecl &function, CUDAFunctionTarget space) {
  ASTContext &context = function.getASTContext();
  for (FunctionDecl *declaration : function.redecls()) {
    declaration->dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
    if (space == CUDAFunctionTarget::HostDevice)
      declaration->addAttr(CUDAHostAttr::Create(context, declaration->getLocation()));
    declaration->addAttr(CUDADeviceAttr::Create(context, declaration->getLocation()));
  }
  if (FunctionTemplateDecl *pattern = function.getDescribedFunctionTemplate())
    for (FunctionDecl *instance : pattern->specializations())
      setSpace(*instance, space);
}

/// A class template that was used before its member's definition has a copy of the declaration.
void serveBothSidesInInstances(FunctionDecl &member) {
  if (auto *pattern = dyn_cast<CXXRecordDecl>(member.getDeclContext()))
    for (CXXRecordDecl *instance : instancesOf(*pattern))
      for (Decl *each : instance->decls())
        if (FunctionDecl *copy = each->getAsFunction();
            copy && copy->getLocation() == member.getFirstDecl()->getLocation())
          setSpace(*copy, CUDAFunctionTarget::HostDevice);
}

/// nvcc lets no host code call a __device__ function for the sake of a plain prototype. That
/// prototype is left to name a host function, which may be defined later or in another file.
bool staysOnDevice(Sema &sema, const FunctionDecl &function, const FunctionDecl &old) {
  const bool definesPlainly =
      writtenSpaceOf(function) == CUDAFunctionTarget::Host ? isBeingDefined(sema) : old.isDefined();
  return !function.hasAttr<CUDAHostAttr>() && !old.hasAttr<CUDAHostAttr>() &&
         !function.getQualifier() && !function.isFunctionTemplateSpecialization() &&
         !definesPlainly;
}

void merge(Sema &sema, FunctionDecl &function, FunctionDecl &old) {
  if (staysOnDevice(sema, function, old)) {
    setSpace(function, CUDAFunctionTarget::Device);
    setSpace(old, CUDAFunctionTarget::Device);
  } else {
    setSpace(function, CUDAFunctionTarget::HostDevice);
    widenToBothSides(sema, old);
  }
}

} // namespace

void widenToBothSides(Sema &sema, FunctionDecl &function) {
  const CUDAFunctionTarget otherSide =
      sema.getLangOpts().CUDAIsDevice ? CUDAFunctionTarget::Host : CUDAFunctionTarget::Device;
  const bool wasLeftOut = sema.CUDA().IdentifyTarget(&function) == otherSide;
  setSpace(function, CUDAFunctionTarget::HostDevice);
  serveBothSidesInInstances(function);
  if (FunctionDecl *definition = function.getDefinition();
      definition && wasLeftOut && !definition->isTemplated())
    sema.getASTConsumer().HandleInterestingDecl(DeclGroupRef(definition));
}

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
