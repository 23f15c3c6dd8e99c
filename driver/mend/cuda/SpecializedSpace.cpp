// Clang: an explicit specialisation or instantiation must repeat its template's __host__ and
//   __device__, or it matches no template.
// Right: nvcc matches by the signature alone. Only __global__ must be repeated.
// Test: tests/programs/cuda/redeclared_spaces.cu
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/ExecutionSpaces.h"

#include <clang/Sema/Lookup.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend specializedSpace = {};

namespace {

/// The declaration for which Clang is seeking a template.
struct Search {
  DeclarationName name;
  CUDAFunctionTarget space;
};

thread_local std::optional<Search> search;

/// Templates may overload each other by space, and then that of the declaration decides.
bool matchesInAnySpace(SemaCUDA &sema, const FunctionDecl &candidate) {
  const FunctionTemplateDecl *primary = candidate.getPrimaryTemplate();
  if (!primary || candidate.getDeclName() != search->name ||
      llvm::is_contained({search->space, writtenSpaceOf(candidate)}, CUDAFunctionTarget::Global))
    return false;
  return llvm::none_of(overloadsOf(candidate), [&](FunctionDecl *other) {
    return writtenSpaceOf(*other) == search->space &&
           !sema.SemaRef.IsOverload(other, primary->getTemplatedDecl(),
                                    /*UseMemberUsingDeclRules=*/false, /*ConsiderCudaAttrs=*/false);
  });
}

using IdentifyFunction = CUDAFunctionTarget (SemaCUDA::*)(const FunctionDecl *, bool);
using InstantiateFunction = DeclResult (Sema::*)(Scope *, SourceLocation, SourceLocation,
                                                 Declarator &);

} // namespace

REPLACE_IN_CLANG(identifySpace, IdentifyFunction(&SemaCUDA::IdentifyTarget),
                 "_ZN5clang8SemaCUDA14IdentifyTargetEPKNS_12FunctionDeclEb");
REPLACE_IN_CLANG(specialize, &Sema::CheckFunctionTemplateSpecialization,
                 "_ZN5clang4Sema35CheckFunctionTemplateSpecializationEPNS_12FunctionDeclEPNS_"
                 "24TemplateArgumentListInfoERNS_12LookupResultEb");
REPLACE_IN_CLANG(instantiate, InstantiateFunction(&Sema::ActOnExplicitInstantiation),
                 "_ZN5clang4Sema26ActOnExplicitInstantiationEPNS_5ScopeENS_14SourceLocationES3_RNS_"
                 "10DeclaratorE");

/// Clang asks for the written space only when it matches declarations.
CUDAFunctionTarget identifySpace(SemaCUDA &sema, const FunctionDecl *function, bool asWritten) {
  if (asWritten && search && function && matchesInAnySpace(sema, *function))
    return search->space;
  return identifySpaceInClang(sema, function, asWritten);
}

bool specialize(Sema &sema, FunctionDecl *function, TemplateArgumentListInfo *arguments,
                LookupResult &templates, bool isFriend) {
  const llvm::SaveAndRestore outer(search);
  if (sema.getLangOpts().CUDA && specializedSpace.isOn())
    search = {function->getDeclName(), writtenSpaceOf(*function)};
  return specializeInClang(sema, function, arguments, templates, isFriend);
}

DeclResult instantiate(Sema &sema, Scope *scope, SourceLocation externKeyword,
                       SourceLocation templateKeyword, Declarator &declarator) {
  const llvm::SaveAndRestore outer(search);
  if (sema.getLangOpts().CUDA && specializedSpace.isOn())
    search = {sema.GetNameForDeclarator(declarator).getName(),
              sema.CUDA().IdentifyTarget(declarator.getDeclSpec().getAttributes())};
  return instantiateInClang(sema, scope, externKeyword, templateKeyword, declarator);
}

} // namespace opencuda::mend
