// Clang: gives an item the mapper of another if a clause has several items of one variable, as in
//   map(s.a, s.b, v). It sorts the items by variable and not their mappers, and for a target region
//   it skips one mapper for each variable, however many items that has.
// Right: each item has its own mapper. The clause is sorted first, and split for a region.
// Test: tests/programs/openmp/host_mappers.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/SetVector.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend mapperOrder = {};

void groupByVariable(MapItems &clause) {
  if (clause.lists.size() != clause.items.size() ||
      llvm::none_of(clause.mappers, std::identity()) || !mapperOrder.isOn())
    return;
  MapItems grouped;
  for (ValueDecl *variable : llvm::SetVector<ValueDecl *>(llvm::from_range, clause.variables))
    for (const size_t index : llvm::seq(clause.items.size())) {
      if (clause.variables[index] != variable)
        continue;
      grouped.items.push_back(clause.items[index]);
      grouped.variables.push_back(clause.variables[index]);
      grouped.lists.push_back(clause.lists[index]);
      grouped.mappers.push_back(clause.mappers[index]);
    }
  clause = std::move(grouped);
}

void separateMappedItems(const OMPExecutableDirective &directive) {
  const ASTContext &context =
      directive.getInnermostCapturedStmt()->getCapturedDecl()->getASTContext();
  llvm::SmallVector<OMPClause *> clauses;
  for (OMPClause *clause : directive.clauses()) {
    auto *map = dyn_cast<OMPMapClause>(clause);
    if (!map || !hasMappers(*map)) {
      clauses.push_back(clause);
      continue;
    }
    for (const auto [item, mapper, list] :
         llvm::zip(map->varlist(), map->mapperlists(), map->component_lists()))
      clauses.push_back(OMPMapClause::Create(
          context, {map->getBeginLoc(), map->getLParenLoc(), map->getEndLoc()}, item,
          const_cast<ValueDecl *>(std::get<0>(list)),
          OMPClauseMappableExprCommon::MappableExprComponentList(std::get<1>(list)), mapper,
          nullptr, map->getMapTypeModifiers(), map->getMapTypeModifiersLoc(),
          map->getMapperQualifierLoc(), map->getMapperIdInfo(), map->getMapType(),
          map->isImplicitMapType(), map->getMapLoc()));
  }
  if (clauses.size() > directive.getNumClauses() && mapperOrder.isOn())
    setClauses(context, directive, clauses);
}

} // namespace opencuda::mend
