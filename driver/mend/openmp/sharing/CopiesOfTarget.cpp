// Clang: gives each team its own copy of a variable that is firstprivate to `target`, as a scalar
//   with no clause is. In a combined construct each thread gets one.
// Right: the region has one copy, which its teams and threads share. They get it where they could
//   tell the difference; elsewhere the value stays in registers.
// Test: tests/programs/openmp/copies_of_target.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Captures.h"

#include <clang/Sema/Sema.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;
using namespace llvm::omp;

extern const Mend copiesOfTarget = {};

namespace {

bool isPointer(const VarDecl *variable) {
  return variable->getType().getNonReferenceType()->isPointerType();
}

/// Whether it can order one thread's write before another's read. Where the threads of a team
/// already share the variable, only what reaches other teams counts.
bool maySynchronize(const Stmt &code, bool withinTeam) {
  if (isa<OMPAtomicDirective, OMPCriticalDirective, OMPFlushDirective, AtomicExpr>(code) ||
      callsProgram(code))
    return true;
  if (isa<OMPExecutableDirective>(code))
    return withinTeam && !isa<OMPSimdDirective>(code);
  const auto *call = dyn_cast<CallExpr>(&code);
  if (!call)
    return false;
  const std::string name = call->getDirectCallee()->getQualifiedNameAsString();
  return llvm::any_of(ArrayRef<StringRef>{"_lock", "atomic", "__sync_"},
                      [&](StringRef word) { return StringRef(name).contains(word); });
}

/// What a region does with one variable.
class Uses {
public:
  Uses(const VarDecl *variable, const Stmt *body) : variable_(variable) { visit(body); }

  /// False for a temporary, which each thread sets before it reads it. Programs often forget to
  /// make those private, and sharing one could only turn that into a race.
  bool mayPassValues() const { return isWritten_ && mayComeFromOthers_; }

private:
  bool isVariable(const Expr *expression) const {
    const auto *name = dyn_cast<DeclRefExpr>(expression->IgnoreParens());
    return name && name->getDecl()->getCanonicalDecl() == variable_;
  }

  /// For code that may not run, so that what it assigns does not count afterwards.
  bool visitBranch(const Stmt *code, bool isRead = false) {
    const llvm::SaveAndRestore before(isAssigned_);
    visit(code, isRead);
    return isAssigned_;
  }

  void visitDirective(const OMPExecutableDirective &directive) {
    // What is reduced through a pointer is its data.
    if (isListed<OMPLastprivateClause, OMPLinearClause>(variable_, directive) ||
        (!isPointer(variable_) && isListed<OMPReductionClause>(variable_, directive))) {
      isWritten_ = true;
      mayComeFromOthers_ |= !isAssigned_;
    } else if (isListed<OMPPrivateClause, OMPFirstprivateClause>(variable_, directive)) {
      mayComeFromOthers_ |= !isAssigned_ && isListed<OMPFirstprivateClause>(variable_, directive);
    } else if (directive.hasAssociatedStmt()) {
      visitBranch(directive.getRawStmt());
    }
  }

  void visit(const Stmt *code, bool isRead = false) {
    if (!code || isa<UnaryExprOrTypeTraitExpr>(code))
      return;
    const auto *assignment = dyn_cast<BinaryOperator>(code);
    if (const auto *name = dyn_cast<DeclRefExpr>(code); name && isVariable(name)) {
      mayComeFromOthers_ |= !isAssigned_;
      if (!isRead)
        isWritten_ = true;
    } else if (assignment && assignment->getOpcode() == BO_Assign &&
               isVariable(assignment->getLHS())) {
      visit(assignment->getRHS());
      isWritten_ = true;
      isAssigned_ = true;
    } else if (const auto *conversion = dyn_cast<ImplicitCastExpr>(code)) {
      visit(conversion->getSubExpr(),
            conversion->getCastKind() == CK_LValueToRValue ||
                (conversion->isGLValue() && conversion->getType().isConstQualified()));
    } else if (const auto *directive = dyn_cast<OMPExecutableDirective>(code)) {
      visitDirective(*directive);
    } else if (const auto *lambda = dyn_cast<LambdaExpr>(code)) {
      for (auto [capture, value] : llvm::zip(lambda->captures(), lambda->capture_inits()))
        if (!capture.capturesVariable() || capture.getCapturedVar() != variable_)
          visit(value);
      visitBranch(lambda->getBody());
    } else if (const auto *choice = dyn_cast<IfStmt>(code)) {
      visit(choice->getInit());
      visit(choice->getConditionVariableDeclStmt());
      visit(choice->getCond());
      const bool thenAssigns = visitBranch(choice->getThen());
      isAssigned_ = visitBranch(choice->getElse()) && thenAssigns;
    } else {
      const auto *loop = dyn_cast<ForStmt>(code);
      const bool runsAll = isa<CompoundStmt, FullExpr, ParenExpr>(code) ||
                           (assignment && !assignment->isLogicalOp());
      for (const Stmt *child : code->children())
        if (runsAll || (loop && child == loop->getInit()))
          visit(child, isRead && isa<ParenExpr>(code));
        else
          visitBranch(child, isRead && isa<ConditionalOperator>(code));
    }
  }

  const VarDecl *variable_;
  bool isWritten_ = false;
  bool mayComeFromOthers_ = false;
  /// Whether this thread has certainly assigned it by now.
  bool isAssigned_ = false;
};

/// Whether the variable's copy belongs to `target`, and not to `teams` or `parallel` as well.
bool belongsToTarget(const CapturedStmt::Capture &capture, const OMPExecutableDirective &target) {
  const VarDecl *variable = capture.getCapturedVar();
  const QualType type = variable->getType().getNonReferenceType();
  if (variable->isImplicit() || type->isVariablyModifiedType() || type.isConstQualified() ||
      !type.isTriviallyCopyableType(variable->getASTContext()))
    return false;
  // The base of a section is firstprivate with no such clause, and so is a device pointer.
  if (isPointer(variable) && isListed<OMPMapClause, OMPIsDevicePtrClause>(variable, target) &&
      !isListed<OMPFirstprivateClause, OMPReductionClause>(variable, target))
    return capture.capturesVariableByCopy();
  if (isa<OMPTargetDirective>(target))
    return isListed<OMPFirstprivateClause>(variable, target);
  if (isListed<OMPSharedClause>(variable, target))
    return capture.capturesVariableByCopy();
  const auto *sharing = target.getSingleClause<OMPDefaultClause>();
  if (!type->isScalarType() || (sharing && sharing->getDefaultKind() != OMP_DEFAULT_shared))
    return false;
  return isImplicitlyFirstprivate(variable, target);
}

/// Maps a temporary copy in place of the variable. The region cannot be deferred then, since the
/// copy starts its life in the host's frame.
void captureOneCopy(ASTContext &context, OMPExecutableDirective &target, VarDecl *variable,
                    bool hasTeams) {
  shareFirstprivate(context, target, variable);
  for (OMPClause *const &clause : target.clauses())
    if (isa<OMPNowaitClause>(clause))
      const_cast<OMPClause *&>(clause) =
          OMPFirstprivateClause::Create(context, clause->getBeginLoc(), clause->getBeginLoc(),
                                        clause->getEndLoc(), {}, {}, {}, nullptr);
  const QualType type = variable->getType().getNonReferenceType();
  // The threads of one team can share a pointer that is passed by value.
  if (isPointer(variable) && !hasTeams)
    return;
  auto &region = *const_cast<CapturedStmt *>(target.getCapturedStmt(OMPD_target));
  for (auto [capture, field, value] : llvm::zip(
           region.captures(), region.getCapturedRecordDecl()->fields(), region.capture_inits())) {
    if (capture.capturesThis() || capture.capturesVariableArrayType() ||
        capture.getCapturedVar() != variable)
      continue;
    capture = {capture.getLocation(), CapturedStmt::VCK_ByRef, variable};
    field->setType(context.getLValueReferenceType(type));
    value = new (context) CompoundLiteralExpr(
        capture.getLocation(), context.getTrivialTypeSourceInfo(type), type, VK_LValue,
        ImplicitCastExpr::Create(context, type, CK_LValueToRValue, value, nullptr, VK_PRValue, {}),
        /*fileScope=*/false);
  }
}

bool isTeams(const Stmt &code) {
  const auto *directive = dyn_cast<OMPExecutableDirective>(&code);
  return directive && isOpenMPTeamsDirective(directive->getDirectiveKind());
}

} // namespace

void shareCopiesOfTarget(Directive &directive, OMPExecutableDirective &made) {
  if (!isOpenMPTargetExecutionDirective(directive.kind) ||
      directive.context->isDependentContext() || !copiesOfTarget.isOn())
    return;
  // The kind as written, because the passes may make different things of a `teams loop`.
  const bool hasThreads =
      isOpenMPParallelDirective(directive.kind) && !isOpenMPGenericLoopDirective(directive.kind);
  const bool hasTeams = contains(&made, isTeams);
  if ((!hasTeams && !isOpenMPParallelDirective(directive.kind)) ||
      !contains(made.getRawStmt(),
                [&](const Stmt &code) { return maySynchronize(code, hasThreads); }))
    return;

  ASTContext &context = directive.sema.getASTContext();
  for (const CapturedStmt::Capture &capture : made.getCapturedStmt(OMPD_target)->captures()) {
    if (capture.capturesThis() || capture.capturesVariableArrayType() ||
        !belongsToTarget(capture, made))
      continue;
    VarDecl *variable = capture.getCapturedVar();
    if (!Uses(variable, made.getRawStmt()).mayPassValues())
      continue;
    captureOneCopy(context, made, variable, hasTeams);
  }
}

} // namespace opencuda::mend
