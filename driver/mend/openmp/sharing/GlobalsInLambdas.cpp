// Clang: has a lambda capture the global or static variables that its directives capture. So it
//   refuses a lambda with no capture default, and an instance of a generic one.
// Right: the lambda's outermost directive takes the variable itself.
// Test: tests/programs/openmp/statics_in_lambdas.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/ASTLambda.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend globalsInLambdas = {};

namespace {

/// Whether the search for the first region to capture a variable has just been ended here.
thread_local bool hasEndedSearch;

bool isInLambda() {
  const Directive *outermost = currentDirective();
  while (outermost && outermost->parent)
    outermost = outermost->parent;
  return outermost && isLambdaCallOperator(outermost->context);
}

} // namespace

/// Clang notes the use of a constant only after its clause, when it takes the body to have begun.
bool wouldOnlyLambdaCapture(const ValueDecl *declaration) {
  const auto *variable = dyn_cast<VarDecl>(declaration);
  const Directive *directive = currentDirective();
  return variable && !variable->hasLocalStorage() && isInLambda() && !directive->parent &&
         directive->sema.SemaRef.CurContext == directive->context && globalsInLambdas.isOn();
}

// Clang searches outwards. These two end the search at a target construct, and step to its outside.
REPLACE_IN_CLANG(endsSearch, &SemaOpenMP::isOpenMPTargetCapturedDecl,
                 "_ZNK5clang10SemaOpenMP26isOpenMPTargetCapturedDeclEPKNS_9ValueDeclEjj");
REPLACE_IN_CLANG(stepOutside, &SemaOpenMP::adjustOpenMPTargetScopeIndex,
                 "_ZNK5clang10SemaOpenMP28adjustOpenMPTargetScopeIndexERjj");

bool endsSearch(const SemaOpenMP &sema, const ValueDecl *declaration, unsigned level,
                unsigned part) {
  if (endsSearchInClang(sema, declaration, level, part))
    return true;
  const auto *variable = dyn_cast<VarDecl>(declaration);
  hasEndedSearch = level == 0 && part == 0 && variable && !variable->hasLocalStorage() &&
                   isInLambda() && globalsInLambdas.isOn() &&
                   sema.isOpenMPGlobalCapturedDecl(const_cast<VarDecl *>(variable), level, part);
  return hasEndedSearch;
}

void stepOutside(const SemaOpenMP &sema, unsigned &scope, unsigned level) {
  if (std::exchange(hasEndedSearch, false))
    --scope;
  else
    stepOutsideInClang(sema, scope, level);
}

} // namespace opencuda::mend
