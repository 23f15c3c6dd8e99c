// Clang: does not map a `declare target link` variable or a data member that is in the `shared`
//   clause of a combined target construct, so the region reaches for memory that is not there.
// Right: it is mapped tofrom, as it is with no clause.
// Test: tests/programs/openmp/global_items.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/CapturedRegions.h"

#include <clang/AST/Attr.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend sharedMaps = {};

namespace {

/// In `has_device_addr`, an implicit variable takes a member's place.
bool isMember(const Expr *item) {
  const ValueDecl *variable = variableOf(item);
  return !isa_and_present<VarDecl>(variable) || variable->isImplicit();
}

/// A map of the whole object names no variable.
bool needsMap(const ValueDecl &variable, bool isObjectMapped) {
  if (isa<FieldDecl>(variable))
    return !isObjectMapped && !variable.getType()->isPointerType();
  return OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(&variable) ==
         OMPDeclareTargetDeclAttr::MT_Link;
}

} // namespace

void mapSharedItems(Directive &directive) {
  if (!isOpenMPTargetExecutionDirective(directive.kind) || !sharedMaps.isOn())
    return;
  llvm::SmallPtrSet<const ValueDecl *, 8> mapped;
  for (OMPClause *clause : llvm::concat<OMPClause *>(directive.written, directive.added))
    if (auto *map = dyn_cast_or_null<OMPMapClause>(clause))
      mapped.insert_range(llvm::map_range(map->varlist(), variableOf));
  // If a member is on the device already, the whole object may be.
  const bool hasAddresses =
      llvm::any_of(directive.clauses<OMPHasDeviceAddrClause>(),
                   [](const auto *clause) { return llvm::any_of(clause->varlist(), isMember); });
  llvm::SmallVector<Expr *> items;
  for (OMPSharedClause *clause : directive.clauses<OMPSharedClause>())
    for (Expr *item : clause->varlist())
      if (const ValueDecl *variable = variableOf(item);
          variable && mapped.insert(variable).second &&
          needsMap(*variable, mapped.contains(nullptr) || hasAddresses))
        items.push_back(item);
  if (!items.empty())
    directive.addMap(OMPC_MAP_tofrom, items);
}

} // namespace opencuda::mend
