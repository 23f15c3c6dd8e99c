// Clang: does not map a `declare target link` variable that is in the `shared` clause of a combined
//   target construct, so the region finds a null pointer in its place.
// Right: it is mapped tofrom, as it is with no clause.
// Test: tests/programs/openmp/global_items.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/Directive.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend sharedLinks = {};

namespace {

void mapSharedLinks(Directive &directive) {
  llvm::SmallPtrSet<const ValueDecl *, 8> mapped;
  for (OMPClause *clause : llvm::concat<OMPClause *>(directive.written, directive.added))
    if (auto *map = dyn_cast_or_null<OMPMapClause>(clause))
      mapped.insert_range(llvm::map_range(map->varlist(), variableOf));
  llvm::SmallVector<Expr *> items;
  for (OMPSharedClause *clause : directive.clauses<OMPSharedClause>())
    for (Expr *item : clause->varlist())
      if (const ValueDecl *variable = variableOf(item);
          variable && mapped.insert(variable).second &&
          OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable) ==
              OMPDeclareTargetDeclAttr::MT_Link)
        items.push_back(item);
  if (!items.empty())
    directive.addMap(OMPC_MAP_tofrom, items);
}

} // namespace

REPLACE_IN_CLANG(endCapturedRegion, &Sema::ActOnCapturedRegionEnd,
                 "_ZN5clang4Sema22ActOnCapturedRegionEndEPNS_4StmtE");

/// By now all clauses are known, also in an instance.
StmtResult endCapturedRegion(Sema &sema, Stmt *body) {
  StmtResult region = endCapturedRegionInClang(sema, body);
  if (Directive *directive = currentDirective();
      directive && sema.CurContext == directive->context &&
      isOpenMPTargetExecutionDirective(directive->kind) && sharedLinks.isOn())
    mapSharedLinks(*directive);
  return region;
}

} // namespace opencuda::mend
