// Clang: has a target region add to the original of an `in_reduction` item, but does not map a
//   section of a pointer, or copy an item that is present. It crashes on a variable length.
// Right: each item is mapped `always, tofrom`. That clause takes the reduction's place.
// Test: tests/programs/openmp/host_in_reduction.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/ASTContext.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend targetInReductions = {};

namespace {

void addItem(MapItems &map, Expr *item) {
  auto *variable = const_cast<ValueDecl *>(variableOf(item));
  map.items.push_back(item);
  map.variables.push_back(variable);
  map.mappers.push_back(nullptr);
  auto &components = map.lists.emplace_back();
  for (item = item->IgnoreParenImpCasts(); isa<ArraySectionExpr, ArraySubscriptExpr>(item);
       item = cast<Expr>(*item->child_begin())->IgnoreParenImpCasts())
    components.emplace_back(item, nullptr, false);
  components.emplace_back(item, variable, false);
}

} // namespace

void mapInReductions(const OMPExecutableDirective &directive) {
  for (OMPClause *const &clause : directive.clauses()) {
    auto *reduction = dyn_cast<OMPInReductionClause>(clause);
    // The clause declares the stand-ins of data members, so it must then stay.
    if (!reduction || reduction->getPreInitStmt() || !targetInReductions.isOn())
      continue;
    MapItems map;
    for (Expr *item : reduction->varlist())
      addItem(map, item);
    const_cast<OMPClause *&>(clause) = makeMapClause(map.variables.front()->getASTContext(), map,
                                                     OMPC_MAP_tofrom, OMPC_MAP_MODIFIER_always);
  }
}

} // namespace opencuda::mend
