// Clang: gives each team one thread for a `loop` that binds to teams, unless it is written as
//   `target teams loop` and calls no function. It refuses a reduction on such a `loop`.
// Right: the loop is `distribute parallel for`, and its reduction spans the teams.
// Test: tests/cli/openmp-device/loops-fill-the-gpu.sh
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/regions/RuntimeCall.h"

#include <clang/AST/DeclOpenMP.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;
using namespace llvm::omp;

extern const Mend teamsLoops = {};

namespace {

/// The teams construct that this directive stands directly in, or null.
Directive *teamsAround(const Directive &directive) {
  return directive.parent && isa<CapturedDecl>(directive.context) &&
                 getLeafConstructsOrSelf(directive.parent->kind).back() == OMPD_teams
             ? directive.parent
             : nullptr;
}

/// One with no directive around it may turn out to have `bind(teams)`.
bool mayBindToTeams(const Directive &directive) {
  return directive.kind == OMPD_loop && (!directive.parent || teamsAround(directive));
}

/// Unknown for any other directive.
OpenMPDirectiveKind withAllThreads(const Directive &directive) {
  const auto *bind = OMPExecutableDirective::getSingleClause<OMPBindClause>(directive.written);
  if (bind && bind->getBindKind() != OMPC_BIND_teams)
    return OMPD_unknown;
  if (directive.kind == OMPD_target_teams_loop)
    return OMPD_target_teams_distribute_parallel_for;
  if (directive.kind == OMPD_teams_loop)
    return OMPD_teams_distribute_parallel_for;
  return mayBindToTeams(directive) && (bind || directive.parent) ? OMPD_distribute_parallel_for
                                                                 : OMPD_unknown;
}

bool startsThreads(const Stmt &code) {
  const auto *directive = dyn_cast<OMPExecutableDirective>(&code);
  return directive && isOpenMPParallelDirective(directive->getDirectiveKind());
}

/// The one thread that runs an iteration of a loop over teams is its whole team.
void bindToThreadInIteration(Directive &directive) {
  const Directive *outer = directive.parent;
  if (directive.kind != OMPD_loop || !outer || !isOpenMPGenericLoopDirective(outer->kind) ||
      !(isOpenMPTeamsDirective(outer->kind) || mayBindToTeams(*outer)))
    return;
  for (OMPClause *&clause : directive.written)
    if (const auto *bind = dyn_cast<OMPBindClause>(clause);
        bind && bind->getBindKind() == OMPC_BIND_parallel)
      clause = OMPBindClause::Create(directive.sema.getASTContext(), OMPC_BIND_thread,
                                     bind->getBindKindLoc(), bind->getBeginLoc(),
                                     bind->getLParenLoc(), bind->getEndLoc());
}

/// Hides the team from each iteration: `leave(); do body while (false); rejoin();`.
void isolateIterations(Sema &sema, OMPLoopDirective &directive) {
  ASTContext &context = sema.Context;
  const SourceLocation at = directive.getBeginLoc();
  const auto isolate = [&](auto *loop) {
    if (!loop)
      return;
    // The `do` catches `continue`.
    Stmt *once =
        new (context) DoStmt(loop->getBody(), sema.ActOnIntegerConstant(at, 0).get(), at, at, at);
    loop->setBody(CompoundStmt::Create(context,
                                       {callRuntime(context, "__opencuda_omp_leave_team", at), once,
                                        callRuntime(context, "__opencuda_omp_rejoin_team", at)},
                                       {}, at, at));
  };
  Stmt *innermost = nullptr;
  OMPLoopBasedDirective::doForAllLoops(directive.getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
                                       directive.getLoopsNumber(), [&](unsigned, Stmt *loop) {
                                         innermost = loop;
                                         return false;
                                       });
  isolate(dyn_cast<ForStmt>(innermost));
  isolate(dyn_cast<CXXForRangeStmt>(innermost));
}

/// What the item is a part of, with a data member in place of Clang's reference to it.
const ValueDecl *originalOf(const Expr *item) {
  const ValueDecl *variable = variableOf(item);
  const auto *standIn = dyn_cast_or_null<OMPCapturedExprDecl>(variable);
  return standIn && standIn->hasInit() ? variableOf(standIn->getInit()) : variable;
}

bool isDeclaredIn(const Directive &teams, const ValueDecl *variable) {
  return isa_and_nonnull<VarDecl>(variable) && variable->getDeclContext() != teams.context &&
         teams.context->Encloses(variable->getDeclContext());
}

template <typename... Clauses>
bool isListed(const ValueDecl *variable, ArrayRef<OMPClause *> clauses) {
  return llvm::any_of(clauses, [&](OMPClause *clause) {
    return isa<Clauses...>(clause) && llvm::any_of(clause->children(), [&](Stmt *item) {
             return originalOf(cast<Expr>(item)) == variable;
           });
  });
}

bool eachTeamHasItsOwn(const Expr *item, const Directive &teams) {
  const ValueDecl *variable = originalOf(item);
  if (isListed<OMPReductionClause>(variable, teams.written))
    return true;
  // What a team's own pointer or reference leads to may be common to all.
  if (!variable || variable->getType().getNonReferenceType()->isPointerType())
    return false;
  return isListed<OMPPrivateClause, OMPFirstprivateClause>(variable, teams.written) ||
         (isDeclaredIn(teams, variable) && !variable->getType()->isReferenceType());
}

/// Clang's reference to a data member is one of the names that are declared inside.
bool canBeNamedOnTeams(const Expr *item, const Directive &teams) {
  return !contains(item, [&](const Stmt &code) {
    const auto *name = dyn_cast<DeclRefExpr>(&code);
    return name && !name->isNonOdrUse() && isDeclaredIn(teams, name->getDecl());
  });
}

/// Clauses for `teams` that finish the reductions of its loops. Nothing in a teams region can wait
/// for such a result, so the teams may combine theirs at its end.
llvm::SmallVector<OMPClause *> reductionsOverTeams(const Directive &teams) {
  llvm::SmallVector<OMPClause *> clauses;
  for (OMPReductionClause *clause : teams.loopReductions)
    for (auto [item, copy, left, right, operation] :
         llvm::zip(clause->varlist(), clause->privates(), clause->lhs_exprs(), clause->rhs_exprs(),
                   clause->reduction_ops())) {
      if (eachTeamHasItsOwn(item, teams) || isListed<OMPReductionClause>(originalOf(item), clauses))
        continue;
      if (!canBeNamedOnTeams(item, teams)) {
        DiagnosticsEngine &diagnostics = teams.sema.SemaRef.Diags;
        reportError(diagnostics, item->getExprLoc(),
                    "a reduction over all teams that names a data member, or a "
                    "variable of the teams region, must be on 'teams' too");
        continue;
      }
      clauses.push_back(OMPReductionClause::Create(
          teams.sema.getASTContext(), clause->getBeginLoc(), clause->getLParenLoc(), {},
          clause->getColonLoc(), clause->getEndLoc(), OMPC_REDUCTION_unknown, item,
          clause->getQualifierLoc(), clause->getNameInfo(), copy, left, right, operation, {}, {},
          {}, nullptr, nullptr, /*IsPrivateVarReduction=*/false,
          clause->getOriginalSharingModifier()));
    }
  return clauses;
}

/// Clang would derive maps from the new clauses, so empty ones keep their places until it is done.
StmtResult makeTeamsThatReduce(Directive &teams, Stmt *body, SourceLocation end) {
  llvm::SmallVector<OMPClause *> reductions = reductionsOverTeams(teams);
  OMPClause *gap = OMPSharedClause::CreateEmpty(teams.sema.getASTContext(), 0);
  teams.added.append(reductions.size(), gap);
  const StmtResult made = makeAs(teams.kind, teams, body, end);
  if (made.isUsable())
    for (OMPClause *const &clause : cast<OMPExecutableDirective>(made.get())->clauses())
      if (clause == gap)
        const_cast<OMPClause *&>(clause) = reductions.pop_back_val();
  return made;
}

} // namespace

/// The region gets the parameters of `distribute parallel for`. Any other use ignores them.
bool openLoopInTeams(Directive &directive, Scope *scope) {
  if (!mayBindToTeams(directive) || !teamsLoops.isOn())
    return false;
  const ASTContext &context = directive.sema.getASTContext();
  const QualType thread = context.getPointerType(context.IntTy.withConst()).withRestrict();
  const QualType bound = context.getSizeType().withConst();
  directive.sema.SemaRef.ActOnCapturedRegionStart(directive.location, scope, CR_OpenMP,
                                                  {{".global_tid.", thread},
                                                   {".bound_tid.", thread},
                                                   {".previous.lb.", bound},
                                                   {".previous.ub.", bound},
                                                   {}});
  return true;
}

StmtResult makeTeamsLoop(Directive &directive, Stmt *body, SourceLocation end) {
  if (!body || !teamsLoops.isOn())
    return StmtEmpty();
  if (!directive.loopReductions.empty())
    return makeTeamsThatReduce(directive, body, end);
  bindToThreadInIteration(directive);
  const OpenMPDirectiveKind kind = withAllThreads(directive);
  if (kind == OMPD_unknown)
    return StmtEmpty();
  const bool isCombined = directive.kind != OMPD_loop;
  const auto reductions = directive.clauses<OMPReductionClause>();
  if (directive.context->isDependentContext()) {
    // It stays a `loop` until its instances, without the check that refuses a reduction.
    SemaOpenMP::VarsWithInheritedDSAType unused;
    return isCombined || reductions.empty()
               ? StmtEmpty()
               : directive.sema.ActOnOpenMPGenericLoopDirective(directive.written, body,
                                                                directive.location, end, unused);
  }
  if (!isCombined && !reductions.empty()) {
    // Clang refuses it where the teams construct is in another function.
    if (!directive.parent)
      return StmtEmpty();
    llvm::append_range(directive.parent->loopReductions, reductions);
  }

  // A function may have a `loop bind(parallel)`, which must not find the other threads.
  // The host's runtime cannot hide a team. The launch is the same for `distribute` alone.
  const bool needsIsolation = contains(body, callsProgram);
  if (contains(body, startsThreads) ||
      (needsIsolation && !directive.sema.getLangOpts().OpenMPIsTargetDevice))
    return isCombined ? StmtEmpty() : makeAs(OMPD_distribute, directive, body, end);
  const StmtResult made = makeAs(kind, directive, body, end);
  if (made.isUsable() && needsIsolation)
    isolateIterations(directive.sema.SemaRef, *cast<OMPLoopDirective>(made.get()));
  return made;
}

} // namespace opencuda::mend
