#include "driver/mend/openmp/hooks/ImplicitMaps.h"

#include "driver/mend/openmp/hooks/Mapping.h"

namespace opencuda::mend {

using namespace clang;

void ImplicitMaps::mapObjectAt(Expr *address, OpenMPMapClauseKind type) {
  added.push_back(
      mapOfExpression(make.context, make.subscript(address, make.number(0)), nullptr, type));
}

void ImplicitMaps::attachPointerAt(Expr *address, int index) {
  ASTContext &context = make.context;
  const QualType pointers = context.getPointerType(context.getPointerType(context.CharTy));
  // The generator would look through an implicit cast.
  Expr *pointer =
      make.subscript(CStyleCastExpr::Create(context, pointers, VK_PRValue, CK_BitCast, address,
                                            nullptr, {}, context.getTrivialTypeSourceInfo(pointers),
                                            make.location, make.location),
                     make.number(index));
  Expr *section = make.section(make.valueOf(pointer), make.number(0));
  ValueDecl *variable = variableOfItsOwn(context, make.location);
  OMPClauseMappableExprCommon::MappableExprComponentList components;
  components.emplace_back(section, nullptr, /*IsNonContiguous=*/false);
  components.emplace_back(pointer, variable, /*IsNonContiguous=*/false);
  added.push_back(
      makeMapClause(context, {{section}, {variable}, {components}, {nullptr}}, OMPC_MAP_alloc));
}

void addImplicitMaps(const OMPExecutableDirective &directive) {
  ImplicitMaps maps{directive};
  mapMembersInInnerClauses(maps);
  mapThisObject(maps);
  mapCapturesOfClosures(maps);
  if (maps.added.empty())
    return;
  // A clause is implicit if it has no place in the source.
  for (OMPClause *clause : maps.added)
    clause->setLocStart({});
  llvm::SmallVector<OMPClause *> clauses(directive.clauses());
  clauses.append(maps.added);
  setClauses(maps.make.context, directive, clauses);
}

} // namespace opencuda::mend
