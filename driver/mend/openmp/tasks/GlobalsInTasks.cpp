// Clang: in a target region, has a `task` capture a global variable only where the task's own
//   clause is in sight. Elsewhere the task uses the host's variable, which the device lacks.
// Right: it uses the region's copy, as every other construct does.
// Test: tests/programs/openmp/global_items.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/ScopeInfo.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend globalsInTasks = {};

bool mustCaptureInTask(const ValueDecl *declaration) {
  const auto *variable = dyn_cast<VarDecl>(declaration);
  const Directive *directive = currentDirective();
  if (!directive || !variable || variable->hasLocalStorage() || variable->isConstexpr() ||
      OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable) || !globalsInTasks.isOn())
    return false;
  // Some directives have no captured region, and the innermost may not have opened its own yet.
  const auto scopes = llvm::reverse(directive->sema.SemaRef.FunctionScopes);
  const auto region = llvm::find_if(scopes, llvm::IsaPred<sema::CapturedRegionScopeInfo>);
  if (region == scopes.end())
    return false;
  while (directive && directive->level > cast<sema::CapturedRegionScopeInfo>(*region)->OpenMPLevel)
    directive = directive->parent;
  return directive && directive->kind == llvm::omp::OMPD_task && isInTarget(directive);
}

} // namespace opencuda::mend
