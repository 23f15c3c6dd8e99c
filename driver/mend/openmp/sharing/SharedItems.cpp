// Clang: maps tofrom whatever is in the `shared` clause of a combined target construct, unless it
//   fits in a register.
// Right: `shared` applies to the teams and threads. For `target` the variable has no clause, so a
//   scalar of any size is firstprivate, and `defaultmap` is obeyed.
// Test: tests/programs/openmp/global_items.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Launches.h"

#include <clang/AST/Attr.h>

namespace opencuda::mend {

using namespace clang;
using Flags = llvm::omp::OpenMPOffloadMappingFlags;

extern const Mend sharedItems = {};

namespace {

template <typename Clause>
bool isIn(const OMPExecutableDirective &target, const VarDecl *variable) {
  return llvm::any_of(target.getClausesOfKind<Clause>(), [&](const Clause *clause) {
    return llvm::is_contained(llvm::map_range(clause->varlist(), variableOf), variable);
  });
}

Flags defaultFor(const OMPExecutableDirective &target, bool isScalar) {
  using enum Flags;
  OpenMPDefaultmapClauseModifier behaviour = OMPC_DEFAULTMAP_MODIFIER_default;
  for (const auto *clause : target.getClausesOfKind<OMPDefaultmapClause>())
    if (llvm::is_contained({OMPC_DEFAULTMAP_unknown, OMPC_DEFAULTMAP_all,
                            isScalar ? OMPC_DEFAULTMAP_scalar : OMPC_DEFAULTMAP_aggregate},
                           clause->getDefaultmapKind()))
      behaviour = clause->getDefaultmapModifier();
  switch (behaviour) {
  case OMPC_DEFAULTMAP_MODIFIER_alloc:
    return OMP_MAP_NONE;
  case OMPC_DEFAULTMAP_MODIFIER_to:
    return OMP_MAP_TO;
  case OMPC_DEFAULTMAP_MODIFIER_from:
    return OMP_MAP_FROM;
  case OMPC_DEFAULTMAP_MODIFIER_present:
    return OMP_MAP_PRESENT;
  case OMPC_DEFAULTMAP_MODIFIER_firstprivate:
    return OMP_MAP_PRIVATE | OMP_MAP_TO;
  case OMPC_DEFAULTMAP_MODIFIER_default:
    return OMP_MAP_TO | (isScalar ? OMP_MAP_PRIVATE : OMP_MAP_FROM);
  default:
    return OMP_MAP_TO | OMP_MAP_FROM;
  }
}

} // namespace

void applyDefaultsToSharedItems(const OMPExecutableDirective &target, MapEntries &entries) {
  using enum Flags;
  auto parameters = llvm::make_filter_range(
      entries.Types, [](Flags type) { return (type & OMP_MAP_TARGET_PARAM) != OMP_MAP_NONE; });
  for (auto [capture, type] :
       llvm::zip(target.getCapturedStmt(llvm::omp::OMPD_target)->captures(), parameters)) {
    if (!capture.capturesVariable() || !sharedItems.isOn() ||
        type != (OMP_MAP_TARGET_PARAM | OMP_MAP_IMPLICIT | OMP_MAP_TO | OMP_MAP_FROM))
      continue;
    const VarDecl *variable = capture.getCapturedVar();
    const QualType valueType = variable->getType().getNonReferenceType();
    if (isIn<OMPSharedClause>(target, variable) && !isIn<OMPMapClause>(target, variable) &&
        !valueType->isPointerType() && !variable->isImplicit() &&
        !OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable))
      type =
          OMP_MAP_TARGET_PARAM | OMP_MAP_IMPLICIT | defaultFor(target, valueType->isScalarType());
  }
}

} // namespace opencuda::mend
