// Clang: maps the data members that a target region names, but misses one that only has a private
//   copy in a construct two or more levels inside. That construct then reads or writes the original
//   outside what was mapped.
// Right: it is mapped like the others.
// Test: tests/programs/openmp/member_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/ImplicitMaps.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/DeclOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend membersInInnerClauses = {};

namespace {

/// The data members, not yet private, that this directive's copies start from or end in.
llvm::SmallVector<MemberExpr *> originalsOf(const OMPExecutableDirective &directive) {
  llvm::SmallVector<MemberExpr *> members;
  for (OMPClause *clause : directive.clauses()) {
    if (!isa<OMPFirstprivateClause, OMPLastprivateClause, OMPLinearClause, OMPReductionClause>(
            clause))
      continue;
    const DeclContext *around =
        cast<CapturedStmt>(directive.getAssociatedStmt())->getCapturedDecl()->getParent();
    for (const Stmt *item : clause->children())
      if (const auto *standIn = dyn_cast_or_null<OMPCapturedExprDecl>(variableOf(cast<Expr>(item)));
          standIn && standIn->getDeclContext() == around)
        if (const auto *member = dyn_cast_or_null<MemberExpr>(standIn->getInit()))
          members.push_back(const_cast<MemberExpr *>(member));
  }
  return members;
}

} // namespace

void mapMembersInInnerClauses(ImplicitMaps &maps) {
  // Null stands for the whole object, which is also what Clang maps if no member is.
  llvm::SmallPtrSet<const ValueDecl *, 8> mapped;
  for (const auto *clause : maps.directive.getClausesOfKind<OMPMapClause>())
    for (const auto [variable, components, mapper] : clause->component_lists())
      if (!variable)
        mapped.insert(components.back().getAssociatedDeclaration());
  if (mapped.empty() || mapped.contains(nullptr) || !membersInInnerClauses.isOn())
    return;
  contains(&maps.region, [&](const Stmt &code) {
    const auto *inner = dyn_cast<OMPExecutableDirective>(&code);
    if (!inner || !isa_and_present<CapturedStmt>(
                      inner->hasAssociatedStmt() ? inner->getAssociatedStmt() : nullptr))
      return false;
    for (MemberExpr *member : originalsOf(*inner))
      if (!member->refersToBitField() && mapped.insert(member->getMemberDecl()).second) {
        MapItems map = {{member}, {nullptr}, {}, {nullptr}};
        map.lists.emplace_back().emplace_back(member, member->getMemberDecl(),
                                              /*IsNonContiguous=*/false);
        maps.added.push_back(makeMapClause(maps.make.context, map, OMPC_MAP_tofrom));
      }
    return false;
  });
}

} // namespace opencuda::mend
