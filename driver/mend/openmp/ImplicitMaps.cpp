#include "driver/mend/openmp/ImplicitMaps.h"

#include "driver/mend/Mend.h"
#include "driver/mend/openmp/Mapping.h"

namespace opencuda::mend {

using namespace clang;

namespace {

/// Only a directive's subclasses can give it more clauses than it was made with.
struct LargerDirective : OMPExecutableDirective {
  LargerDirective()
      : OMPExecutableDirective(OMPTargetDirectiveClass, llvm::omp::OMPD_target, {}, {}) {}

  static void setClauses(const ASTContext &context, const OMPExecutableDirective &directive,
                         ArrayRef<OMPClause *> clauses) {
    OMPChildren *&data = const_cast<OMPExecutableDirective &>(directive).*&LargerDirective::Data;
    OMPChildren *larger = createDirective<LargerDirective>(
                              context, clauses, data->getAssociatedStmt(), data->getNumChildren())
                              ->Data;
    llvm::copy(data->getChildren(), larger->getChildren().begin());
    data = larger;
  }
};

ValueDecl *variableOfItsOwn(ASTContext &context, SourceLocation location) {
  return ImplicitParamDecl::Create(context, context.getTranslationUnitDecl(), location,
                                   &context.Idents.get("item"), context.CharTy,
                                   ImplicitParamKind::Other);
}

} // namespace

void ImplicitMaps::mapObjectAt(Expr *address, OpenMPMapClauseKind type) {
  added.push_back(
      mapOfExpression(make.context, make.subscript(address, make.number(0)), nullptr, type));
  (*cast<OMPMapClause>(added.back())->all_decls().begin())
      ->setDeclContext(make.context.getTranslationUnitDecl());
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

static void addImplicitMaps(const OMPExecutableDirective &directive) {
  ImplicitMaps maps{directive};
  mapThisObject(maps);
  mapCapturesOfClosures(maps);
  if (maps.added.empty())
    return;
  // A clause is implicit if it has no place in the source.
  for (OMPClause *clause : maps.added)
    clause->setLocStart({});
  llvm::SmallVector<OMPClause *> clauses(directive.clauses());
  clauses.append(maps.added);
  LargerDirective::setClauses(maps.make.context, directive, clauses);
}

/// The host's generator calls this for each target region before it computes the maps. The result
/// is returned in memory.
using StartRegion = void *(*)(void *, FunctionGenerator &, const OMPExecutableDirective &);
REPLACE_IN_CLANG(startRegion, StartRegion(),
                 "_ZN5clang7CodeGen15CGOpenMPRuntime26LastprivateConditionalRAII7disableERNS0_"
                 "15CodeGenFunctionERKNS_22OMPExecutableDirectiveE");

void *startRegion(void *result, FunctionGenerator &function,
                  const OMPExecutableDirective &directive) {
  if (isOpenMPTargetExecutionDirective(directive.getDirectiveKind()))
    addImplicitMaps(directive);
  return startRegionInClang(result, function, directive);
}

} // namespace opencuda::mend
