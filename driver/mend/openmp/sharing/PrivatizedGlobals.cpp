// Clang: has a target region use the device's copy of a `declare target` variable, even where a
//   construct around the region has made that name private, or has_device_addr names a section of
//   the pointer.
// Right: the name stands for the host's copy, which is mapped or firstprivate as a local would be.
//   While such a region is parsed, the variable is not `declare target`.
// Test: tests/programs/openmp/host_privatized_globals.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <clang/AST/Attr.h>

#include <set>

namespace opencuda::mend {

using namespace clang;

extern const Mend privatizedGlobals = {};

namespace {

/// Variables, and the places of directives that part them from the device's copy. An instance of a
/// template does not show its clauses in time, but has the same place.
thread_local std::set<std::pair<const Decl *, SourceLocation>> parted;

bool parts(const OMPClause &clause, const Expr &item, bool isOutsideRegion) {
  if (isOutsideRegion)
    return isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause, OMPReductionClause,
               OMPLinearClause>(clause);
  return isa<OMPHasDeviceAddrClause>(clause) && !isa<DeclRefExpr>(item) &&
         variableOf(&item)->getType()->isPointerType();
}

bool parts(const Directive &directive, const Decl *variable, bool isOutsideRegion) {
  for (const OMPClause *clause : llvm::make_filter_range(directive.written, std::identity()))
    for (const Stmt *child : clause->children())
      if (const auto *item = dyn_cast_or_null<Expr>(child);
          item && variableOf(item) == variable && parts(*clause, *item, isOutsideRegion)) {
        if (parted.empty())
          variable->getASTContext().AddDeallocation([](void *) { parted.clear(); }, nullptr);
        parted.emplace(variable, directive.location);
      }
  return parted.contains({variable, directive.location});
}

bool isPartedHere(const Decl *variable) {
  const Directive *region = currentDirective();
  while (region && !isOpenMPTargetExecutionDirective(region->kind))
    region = region->parent;
  for (const Directive *directive = region; directive; directive = directive->parent)
    if (parts(*directive, variable, directive != region))
      return true;
  return false;
}

} // namespace

REPLACE_IN_CLANG(
    declaredKind, &OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration,
    "_ZN5clang24OMPDeclareTargetDeclAttr26isDeclareTargetDeclarationEPKNS_9ValueDeclE");

std::optional<OMPDeclareTargetDeclAttr::MapTypeTy> declaredKind(const ValueDecl *declaration) {
  const auto kind = declaredKindInClang(declaration);
  if (kind && isa<VarDecl>(declaration) && isPartedHere(declaration->getCanonicalDecl()) &&
      privatizedGlobals.isOn())
    return std::nullopt;
  return kind;
}

} // namespace opencuda::mend
