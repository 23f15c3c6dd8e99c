// Calls the steps of the mends of mapping, where several need the same function of Clang's.
#include "driver/mend/openmp/hooks/Mapping.h"

#include "driver/mend/Mend.h"
#include "driver/mend/openmp/mapping/OtherMembers.h"
#include "driver/mend/openmp/mapping/VirtualBases.h"
#include "driver/mend/openmp/types/VirtualTables.h"

#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

using namespace clang;

namespace {

thread_local OpenMPClauseKind openClause = llvm::omp::OMPC_unknown;

/// Only a directive's subclasses can give it more clauses than it was made with.
struct DirectiveStorage : OMPExecutableDirective {
  DirectiveStorage()
      : OMPExecutableDirective(OMPTargetDirectiveClass, llvm::omp::OMPD_target, {}, {}) {}

  static void setClauses(const ASTContext &context, OMPExecutableDirective &directive,
                         ArrayRef<OMPClause *> clauses) {
    OMPChildren *&data = directive.*&DirectiveStorage::Data;
    OMPChildren *larger = createDirective<DirectiveStorage>(
                              context, clauses, data->getAssociatedStmt(), data->getNumChildren())
                              ->Data;
    llvm::copy(data->getChildren(), larger->getChildren().begin());
    data = larger;
  }
};

} // namespace

REPLACE_IN_CLANG(startClause, &SemaOpenMP::StartOpenMPClause,
                 "_ZN5clang10SemaOpenMP17StartOpenMPClauseEN4llvm3omp6ClauseE");
REPLACE_IN_CLANG(endClause, &SemaOpenMP::EndOpenMPClause,
                 "_ZN5clang10SemaOpenMP15EndOpenMPClauseEv");

void startClause(SemaOpenMP &sema, OpenMPClauseKind kind) {
  openClause = kind;
  startClauseInClang(sema, kind);
}

void endClause(SemaOpenMP &sema) {
  endIsolation();
  endClauseInClang(sema);
  openClause = llvm::omp::OMPC_unknown;
}

OpenMPClauseKind currentClause() { return openClause; }

/// Sema's check of these clauses starts on each item with this function, and OpenMP has no other
/// use for it.
REPLACE_IN_CLANG(startOnItem, static_cast<Expr *(Expr::*)()>(&Expr::IgnoreParenLValueCasts),
                 "_ZN5clang4Expr22IgnoreParenLValueCastsEv");

Expr *startOnItem(Expr &item) {
  using enum llvm::omp::Clause;
  if (llvm::is_contained({OMPC_map, OMPC_to, OMPC_from}, openClause)) {
    refuseOperators(item);
    isolateUpdatedItem();
  }
  return startOnItemInClang(item);
}

REPLACE_IN_CLANG(
    createMapClause, &OMPMapClause::Create,
    "_ZN5clang12OMPMapClause6CreateERKNS_10ASTContextERKNS_15OMPVarListLocTyEN4llvm8Arr"
    "ayRefIPNS_4ExprEEENS8_IPNS_9ValueDeclEEENS8_INS7_11SmallVectorINS_"
    "27OMPClauseMappableExprCommon17MappableComponentELj8EEEEESB_SA_NS8_INS_"
    "21OpenMPMapModifierKindEEENS8_INS_14SourceLocationEEENS_22NestedNameSpecifierLocENS_"
    "19DeclarationNameInfoENS_19OpenMPMapClauseKindEbSM_");

OMPMapClause *createMapClause(const ASTContext &context, const OMPVarListLocTy &locations,
                              ArrayRef<Expr *> items, ArrayRef<ValueDecl *> variables,
                              OMPClauseMappableExprCommon::MappableExprComponentListsRef lists,
                              ArrayRef<Expr *> mappers, Expr *iterators,
                              ArrayRef<OpenMPMapModifierKind> modifiers,
                              ArrayRef<SourceLocation> modifierLocations,
                              NestedNameSpecifierLoc mapperScope, DeclarationNameInfo mapper,
                              OpenMPMapClauseKind type, bool isTypeImplicit,
                              SourceLocation typeLocation) {
  refuseIterators(context, iterators);
  noteMappedClasses(items);
  MapItems all{llvm::to_vector(items), llvm::to_vector(variables), llvm::to_vector(lists),
               llvm::to_vector(mappers)};
  groupByVariable(all);
  completeMappers(all.items, all.mappers, llvm::omp::OMPC_map);
  dropInnerSections(context, all);
  takeWholeRows(context, all);
  stepPastReferences(context, all);
  return createMapClauseInClang(context, locations, all.items, all.variables, all.lists,
                                all.mappers, iterators, modifiers, modifierLocations, mapperScope,
                                mapper, type, isTypeImplicit, typeLocation);
}

bool takesOne(const ASTContext &context, const ArraySectionExpr &section) {
  const auto length =
      section.getLength() ? section.getLength()->getIntegerConstantExpr(context) : std::nullopt;
  return section.getColonLocFirst().isInvalid() || (length && length->isOne());
}

OMPClause *makeMapClause(const ASTContext &context, const MapItems &map, OpenMPMapClauseKind type,
                         OpenMPMapModifierKind modifier) {
  const SourceLocation location = map.items.front()->getExprLoc();
  llvm::SmallVector<OpenMPMapModifierKind> modifiers(NumberOfOMPMapClauseModifiers,
                                                     OMPC_MAP_MODIFIER_unknown);
  modifiers.front() = modifier;
  const llvm::SmallVector<SourceLocation> modifierLocations(modifiers.size());
  return createMapClauseInClang(context, {location, location, location}, map.items, map.variables,
                                map.lists, map.mappers, nullptr, modifiers, modifierLocations, {},
                                {}, type,
                                /*TypeIsImplicit=*/false, location);
}

void setClauses(const ASTContext &context, const OMPExecutableDirective &directive,
                ArrayRef<OMPClause *> clauses) {
  DirectiveStorage::setClauses(context, const_cast<OMPExecutableDirective &>(directive), clauses);
}

void removeClauses(const OMPExecutableDirective &directive, OpenMPClauseKind kind) {
  llvm::SmallVector<OMPClause *> kept(directive.clauses());
  llvm::erase_if(kept, [&](const OMPClause *clause) { return clause->getClauseKind() == kind; });
  setClauses(directive.getInnermostCapturedStmt()->getCapturedDecl()->getASTContext(), directive,
             kept);
}

ValueDecl *variableOfItsOwn(ASTContext &context, SourceLocation location) {
  return ImplicitParamDecl::Create(context, context.getTranslationUnitDecl(), location,
                                   &context.Idents.get("item"), context.CharTy,
                                   ImplicitParamKind::Other);
}

OMPClause *mapOfExpression(ASTContext &context, Expr *item, Expr *mapper, OpenMPMapClauseKind type,
                           OpenMPMapModifierKind modifier) {
  ValueDecl *variable = variableOfItsOwn(context, item->getExprLoc());
  OMPClauseMappableExprCommon::MappableExprComponentList components;
  components.emplace_back(item, variable, /*IsNonContiguous=*/false);
  return makeMapClause(context, {{item}, {variable}, {components}, {mapper}}, type, modifier);
}

using GenerateDirective = void (*)(FunctionGenerator &, const OMPExecutableDirective &);

/// The numbers are the lengths of the function's and the directive's names.
#define PREPARE_EACH(kind, functionLength, directiveLength)                                        \
  REPLACE_IN_CLANG(generate##kind, GenerateDirective(),                                            \
                   "_ZN5clang7CodeGen15CodeGenFunction" #functionLength "EmitOMP" #kind            \
                   "DirectiveERKNS_" #directiveLength "OMP" #kind "DirectiveE");                   \
  void generate##kind(FunctionGenerator &function, const OMPExecutableDirective &directive) {      \
    mapInReductions(directive);                                                                    \
    separateMappedItems(directive);                                                                \
    passDeviceAddresses(function, directive);                                                      \
    addImplicitMaps(directive);                                                                    \
    mapBasePointers(directive);                                                                    \
    mapOtherMembers(directive);                                                                    \
    mapTablePointers(directive);                                                                   \
    generate##kind##InClang(function, directive);                                                  \
  }

PREPARE_EACH(Target, 22, 18)
PREPARE_EACH(TargetSimd, 26, 22)
PREPARE_EACH(TargetParallel, 30, 26)
PREPARE_EACH(TargetParallelFor, 33, 29)
PREPARE_EACH(TargetParallelForSimd, 37, 33)
PREPARE_EACH(TargetParallelGenericLoop, 41, 37)
PREPARE_EACH(TargetTeams, 27, 23)
PREPARE_EACH(TargetTeamsGenericLoop, 38, 34)
PREPARE_EACH(TargetTeamsDistribute, 37, 33)
PREPARE_EACH(TargetTeamsDistributeSimd, 41, 37)
PREPARE_EACH(TargetTeamsDistributeParallelFor, 48, 44)
PREPARE_EACH(TargetTeamsDistributeParallelForSimd, 52, 48)

} // namespace opencuda::mend
