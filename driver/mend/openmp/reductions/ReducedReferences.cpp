// Clang: refuses a reference in the `reduction` clause of an orphaned `for`, `sections` or `scope`,
//   because the reference itself is not shared.
// Right: it only has to name the same object in all threads. While Clang checks the clause, the
//   function's references pass for static variables, which are shared.
// Test: tests/programs/openmp/reduction_types.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/ReductionClause.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

namespace {

/// With their true storage classes.
thread_local std::vector<std::pair<VarDecl *, StorageClass>> disguised;

void disguise(Decl *declaration) {
  auto *variable = dyn_cast<VarDecl>(declaration);
  if (!variable || !variable->hasLocalStorage() || !variable->getType()->isReferenceType())
    return;
  disguised.emplace_back(variable, variable->getStorageClass());
  variable->setStorageClass(SC_Static);
}

void disguiseReferences(const Directive &directive) {
  auto *function = dyn_cast<FunctionDecl>(directive.context);
  if (!function || !isOpenMPWorksharingDirective(directive.kind) ||
      isOpenMPParallelDirective(directive.kind))
    return;
  llvm::for_each(function->parameters(), disguise);
  llvm::for_each(function->decls(), disguise);
}

/// A clause with an error is never made, and so may have left variables of an earlier parse.
Consumer forgetEarlierParse(CompilerInstance &) {
  disguised.clear();
  return nullptr;
}

using RequireComplete = bool (*)(Sema &, SourceLocation, QualType, Sema::CompleteTypeKind,
                                 unsigned);

} // namespace

extern const Mend reducedReferences = {.watch = forgetEarlierParse};

REPLACE_IN_CLANG(requireComplete, RequireComplete(),
                 "_ZN5clang4Sema19RequireCompleteTypeENS_14SourceLocationENS_8QualTypeENS0_"
                 "16CompleteTypeKindEj");

/// This is the first of the checks of each item, in the parser and in an instance alike.
bool requireComplete(Sema &sema, SourceLocation location, QualType type,
                     Sema::CompleteTypeKind kind, unsigned message) {
  const bool hasFailed = requireCompleteInClang(sema, location, type, kind, message);
  if (message == diag::err_omp_reduction_incomplete_type && currentDirective() &&
      reducedReferences.isOn())
    disguiseReferences(*currentDirective());
  return hasFailed;
}

void restoreReferences() {
  for (auto [variable, storage] : std::exchange(disguised, {}))
    variable->setStorageClass(storage);
}

} // namespace opencuda::mend
