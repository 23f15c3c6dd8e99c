// Clang: makes a lambda that no clause names firstprivate, so a mutable one loses its state.
// Right: a closure is no scalar, so it is mapped `tofrom`. One that a call cannot change stays
//   firstprivate, which is faster.
// Test: tests/programs/openmp/stored_lambdas.cpp
#include "driver/mend/openmp/mapping/MutableClosures.h"

#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Captures.h"

#include <clang/AST/DeclCXX.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend mutableClosures = {};

namespace {

bool hasState(QualType type) {
  const CXXRecordDecl *closure = type->getAsCXXRecordDecl();
  if (!closure || !closure->isLambda() || closure->field_empty())
    return false;
  return closure->hasMutableFields() ||
         (!type.isConstQualified() && !closure->getLambdaCallOperator()->isConst());
}

/// Under any other default, the host's closure keeps its state.
bool copiesAggregatesBack(const OMPExecutableDirective &target) {
  const auto *sharing = target.getSingleClause<OMPDefaultClause>();
  if (sharing && sharing->getDefaultKind() != llvm::omp::OMP_DEFAULT_shared)
    return false;
  return llvm::all_of(target.getClausesOfKind<OMPDefaultmapClause>(), [](const auto *clause) {
    return llvm::is_contained({OMPC_DEFAULTMAP_scalar, OMPC_DEFAULTMAP_pointer},
                              clause->getDefaultmapKind()) ||
           llvm::is_contained({OMPC_DEFAULTMAP_MODIFIER_tofrom, OMPC_DEFAULTMAP_MODIFIER_default,
                               OMPC_DEFAULTMAP_MODIFIER_present},
                              clause->getDefaultmapModifier());
  });
}

} // namespace

void mapMutableClosures(const Directive &directive, OMPExecutableDirective &made) {
  if (!isOpenMPTargetExecutionDirective(directive.kind) ||
      directive.context->isDependentContext() || !copiesAggregatesBack(made) ||
      !mutableClosures.isOn())
    return;
  for (const auto &capture : made.getCapturedStmt(llvm::omp::OMPD_target)->captures()) {
    VarDecl *variable = capture.capturesVariable() ? capture.getCapturedVar() : nullptr;
    if (variable && hasState(variable->getType().getNonReferenceType()) &&
        isImplicitlyFirstprivate(variable, made))
      shareFirstprivate(directive.sema.getASTContext(), made, variable);
  }
}

} // namespace opencuda::mend
