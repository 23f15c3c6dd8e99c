// Follows the parser through each directive. Clang decides how a variable is captured while it
// reads the body, so a clause must be made before that, and join the others afterwards.
#include "driver/mend/openmp/hooks/Directive.h"

#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/ClauseOperands.h"
#include "driver/mend/openmp/hooks/VariableItems.h"
#include "driver/mend/openmp/mapping/MutableClosures.h"
#include "driver/mend/openmp/mapping/VirtualBases.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/ExprOpenMP.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

#include <deque>

namespace opencuda::mend {

using namespace clang;

namespace {

/// Innermost last.
thread_local std::deque<Directive> open;

OMPClause *noted(OMPClause *clause) {
  if (clause && !open.empty())
    open.back().written.push_back(clause);
  return clause;
}

llvm::SmallVector<OMPClause *> withAdded(ArrayRef<OMPClause *> clauses) {
  llvm::SmallVector<OMPClause *> all(clauses);
  llvm::append_range(all, open.back().added);
  return all;
}

} // namespace

void Directive::addMap(OpenMPMapClauseKind type, ArrayRef<Expr *> items) {
  CXXScopeSpec mapperScope;
  DeclarationNameInfo mapper;
  sema.StartOpenMPClause(llvm::omp::OMPC_map);
  if (OMPClause *clause = sema.ActOnOpenMPMapClause(
          /*IteratorModifier=*/nullptr, {}, {}, mapperScope, mapper, type,
          /*IsMapTypeImplicit=*/false, location, location, items, {location, location, location}))
    added.push_back(clause);
  sema.EndOpenMPClause();
}

const ValueDecl *variableOf(const Expr *item) {
  item = item->IgnoreParenImpCasts();
  if (const auto *section = dyn_cast<ArraySectionExpr>(item))
    return variableOf(section->getBase());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(item))
    return variableOf(element->getBase());
  if (const auto *member = dyn_cast<MemberExpr>(item))
    return isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts())
               ? member->getMemberDecl()
               : variableOf(member->getBase());
  if (const auto *member = dyn_cast<CXXDependentScopeMemberExpr>(item);
      member && !member->isImplicitAccess())
    return variableOf(member->getBase());
  const auto *name = dyn_cast<DeclRefExpr>(item);
  return name ? cast<ValueDecl>(name->getDecl()->getCanonicalDecl()) : nullptr;
}

Directive *currentDirective() {
  if (open.empty())
    return nullptr;
  // A function may be instantiated in the middle of another one's directive.
  Directive &last = open.back();
  return last.context->getNonClosureAncestor() ==
                 last.sema.SemaRef.CurContext->getNonClosureAncestor()
             ? &last
             : nullptr;
}

bool isInTarget(const Directive *directive) {
  return directive &&
         (isOpenMPTargetExecutionDirective(directive->kind) || isInTarget(directive->parent));
}

bool contains(const Stmt *code, llvm::function_ref<bool(const Stmt &)> test) {
  if (const auto *region = dyn_cast_or_null<CapturedStmt>(code))
    return contains(region->getCapturedStmt(), test);
  return code && (test(*code) || llvm::any_of(code->children(), [&](const Stmt *child) {
                    return contains(child, test);
                  }));
}

bool callsProgram(const Stmt &statement) {
  const FunctionDecl *callee = nullptr;
  if (const auto *call = dyn_cast<CallExpr>(&statement))
    callee = call->getDirectCallee();
  else if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement))
    callee = construction->getConstructor();
  else
    return false;
  if (!callee)
    return true;
  const SourceManager &sources = callee->getASTContext().getSourceManager();
  return !callee->isTrivial() && !callee->getBuiltinID() &&
         !sources.isInSystemHeader(callee->getLocation());
}

REPLACE_IN_CLANG(startDirective, &SemaOpenMP::StartOpenMPDSABlock,
                 "_ZN5clang10SemaOpenMP19StartOpenMPDSABlockEN4llvm3omp9DirectiveERKNS_"
                 "19DeclarationNameInfoEPNS_5ScopeENS_14SourceLocationE");
REPLACE_IN_CLANG(makeListClause, &SemaOpenMP::ActOnOpenMPVarListClause,
                 "_ZN5clang10SemaOpenMP24ActOnOpenMPVarListClauseEN4llvm3omp6ClauseENS1_"
                 "8ArrayRefIPNS_4ExprEEERKNS_15OMPVarListLocTyERNS0_19OpenMPVarListDataTyE");
REPLACE_IN_CLANG(makeLastprivate, &SemaOpenMP::ActOnOpenMPLastprivateClause,
                 "_ZN5clang10SemaOpenMP28ActOnOpenMPLastprivateClauseEN4llvm8ArrayRefIPNS_"
                 "4ExprEEENS_25OpenMPLastprivateModifierENS_14SourceLocationES7_S7_S7_S7_");
REPLACE_IN_CLANG(makeLinear, &SemaOpenMP::ActOnOpenMPLinearClause,
                 "_ZN5clang10SemaOpenMP23ActOnOpenMPLinearClauseEN4llvm8ArrayRefIPNS_4ExprEEES4_NS_"
                 "14SourceLocationES6_NS_22OpenMPLinearClauseKindES6_S6_S6_S6_");
REPLACE_IN_CLANG(
    makeMap, &SemaOpenMP::ActOnOpenMPMapClause,
    "_ZN5clang10SemaOpenMP20ActOnOpenMPMapClauseEPNS_4ExprEN4llvm8ArrayRefINS_"
    "21OpenMPMapModifierKindEEENS4_INS_14SourceLocationEEERNS_12CXXScopeSpecERNS_"
    "19DeclarationNameInfoENS_19OpenMPMapClauseKindEbS7_S7_NS4_IS2_EERKNS_15OMPVarListLocTyEbSE_");
REPLACE_IN_CLANG(startBody, &SemaOpenMP::ActOnOpenMPRegionStart,
                 "_ZN5clang10SemaOpenMP22ActOnOpenMPRegionStartEN4llvm3omp9DirectiveEPNS_5ScopeE");
REPLACE_IN_CLANG(endBody, &SemaOpenMP::ActOnOpenMPRegionEnd,
                 "_ZN5clang10SemaOpenMP20ActOnOpenMPRegionEndENS_12ActionResultIPNS_"
                 "4StmtELb1EEEN4llvm8ArrayRefIPNS_9OMPClauseEEE");
REPLACE_IN_CLANG(
    makeDirective, &SemaOpenMP::ActOnOpenMPExecutableDirective,
    "_ZN5clang10SemaOpenMP30ActOnOpenMPExecutableDirectiveEN4llvm3omp9DirectiveERKNS_"
    "19DeclarationNameInfoES3_NS1_8ArrayRefIPNS_9OMPClauseEEEPNS_4StmtENS_14SourceLocationESD_");
REPLACE_IN_CLANG(endDirective, &SemaOpenMP::EndOpenMPDSABlock,
                 "_ZN5clang10SemaOpenMP17EndOpenMPDSABlockEPNS_4StmtE");

void startDirective(SemaOpenMP &sema, OpenMPDirectiveKind kind, const DeclarationNameInfo &name,
                    Scope *scope, SourceLocation location) {
  open.push_back({sema, kind, location, sema.SemaRef.CurContext, currentDirective()});
  if (scope)
    standInForBindings(open.back(), *scope);
  startDirectiveInClang(sema, kind, name, scope, location);
}

/// The parser makes every such clause this way, and an instantiation each kind by its own function.
OMPClause *makeListClause(SemaOpenMP &sema, OpenMPClauseKind kind, ArrayRef<Expr *> items,
                          const OMPVarListLocTy &locations, SemaOpenMP::OpenMPVarListDataTy &data) {
  // Clang's own call of this would go past its replacement.
  if (kind == llvm::omp::OMPC_has_device_addr)
    return noted(sema.ActOnOpenMPHasDeviceAddrClause(items, locations));
  const auto make = [&] { return makeListClauseInClang(sema, kind, items, locations, data); };
  using enum llvm::omp::Clause;
  return noted(llvm::is_contained({OMPC_reduction, OMPC_firstprivate, OMPC_lastprivate}, kind)
                   ? withItemsShared(items, make)
                   : withFixedLengths(kind, items, make));
}

OMPClause *makeLastprivate(SemaOpenMP &sema, ArrayRef<Expr *> items,
                           OpenMPLastprivateModifier modifier, SourceLocation a, SourceLocation b,
                           SourceLocation c, SourceLocation d, SourceLocation e) {
  return noted(withItemsShared(
      items, [&] { return makeLastprivateInClang(sema, items, modifier, a, b, c, d, e); }));
}

OMPClause *makeLinear(SemaOpenMP &sema, ArrayRef<Expr *> items, Expr *step, SourceLocation a,
                      SourceLocation b, OpenMPLinearClauseKind modifier, SourceLocation c,
                      SourceLocation d, SourceLocation e, SourceLocation f) {
  return noted(makeLinearInClang(sema, items, step, a, b, modifier, c, d, e, f));
}

OMPClause *makeMap(SemaOpenMP &sema, Expr *iterator, ArrayRef<OpenMPMapModifierKind> modifiers,
                   ArrayRef<SourceLocation> modifierLocations, CXXScopeSpec &mapperScope,
                   DeclarationNameInfo &mapper, OpenMPMapClauseKind type, bool isTypeImplicit,
                   SourceLocation typeLocation, SourceLocation colon, ArrayRef<Expr *> items,
                   const OMPVarListLocTy &locations, bool isQuiet, ArrayRef<Expr *> mappers) {
  return noted(makeMapInClang(sema, iterator, modifiers, modifierLocations, mapperScope, mapper,
                              type, isTypeImplicit, typeLocation, colon, items, locations, isQuiet,
                              mappers));
}

void startBody(SemaOpenMP &sema, OpenMPDirectiveKind kind, Scope *scope) {
  hideCopiedDeclarations(open.back());
  mapLastValues(open.back());
  if (!openLoopInTeams(open.back(), scope))
    startBodyInClang(sema, kind, scope);
}

StmtResult endBody(SemaOpenMP &sema, StmtResult body, ArrayRef<OMPClause *> clauses) {
  if (body.isUsable())
    passOperands(open.back(), clauses);
  const StmtResult region = endBodyInClang(sema, body, withAdded(clauses));
  restoreDeclarations(open.back());
  return region;
}

StmtResult makeDirective(SemaOpenMP &sema, OpenMPDirectiveKind kind,
                         const DeclarationNameInfo &name, OpenMPDirectiveKind cancelled,
                         ArrayRef<OMPClause *> clauses, Stmt *body, SourceLocation start,
                         SourceLocation end) {
  Directive &directive = open.back();
  directive.written.assign(clauses);
  copyBoundsOfSections(directive, body);
  keepChunksInOrder(directive);
  refuseUntrackedAssignments(directive);
  StmtResult result = makeTeamsLoop(directive, body, end);
  if (result.isUnset())
    result = makeDirectiveInClang(sema, kind, name, cancelled, withAdded(directive.written), body,
                                  start, end);
  if (!result.isUsable())
    return result;
  if (auto *made = dyn_cast<OMPExecutableDirective>(result.get())) {
    refuseSegmentVariables(*made);
    if (isa<OMPTargetDataDirective, OMPTargetEnterDataDirective>(made) &&
        !directive.context->isDependentContext())
      mapTablePointers(*made);
    mapMutableClosures(directive, *made);
    mapNamedCaptures(directive, *made);
    shareCopiesOfTarget(directive, *made);
    passCopiesOfTeam(*made);
    trackInnerAssignments(directive, *made);
  }
  captureForInnerLambdas(directive, result.get());
  return declareStandIns(directive, result.get());
}

StmtResult makeAs(OpenMPDirectiveKind kind, const Directive &directive, Stmt *body,
                  SourceLocation end) {
  return makeDirectiveInClang(directive.sema, kind, {}, llvm::omp::OMPD_unknown,
                              withAdded(directive.written), body, directive.location, end);
}

void endDirective(SemaOpenMP &sema, Stmt *directive) {
  // Clang finishes some clauses here, so it must see past the declarations of stand-ins.
  if (auto *block = dyn_cast_or_null<CompoundStmt>(directive))
    directive = block->body_back();
  endDirectiveInClang(sema, directive);
  open.pop_back();
}

} // namespace opencuda::mend
