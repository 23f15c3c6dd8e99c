// Clang: misses an assignment to a `lastprivate(conditional:)` variable that is in a lambda or a
//   task. After one in an inner `parallel`, it takes all the thread's later iterations to assign
//   too.
// Right: each counts for the iteration that it is in. It sets the flag that Clang keeps behind the
//   private copy, and an iteration that finds the flag set ends with `variable = variable`.
// Test: tests/programs/openmp/conditional_last_values.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Expressions.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend innerAssignments = {};

namespace {

Expr *targetOf(Stmt *code) {
  if (auto *operation = dyn_cast<BinaryOperator>(code); operation && operation->isAssignmentOp())
    return operation->getLHS()->IgnoreParens();
  if (auto *step = dyn_cast<UnaryOperator>(code); step && step->isIncrementDecrementOp())
    return step->getSubExpr()->IgnoreParens();
  return nullptr;
}

class Tracker {
public:
  Tracker(const Expressions &make, ValueDecl *variable) : make_(make), variable_(variable) {}

  /// `body` is that of a loop, or a section. Returns what takes its place.
  Stmt *track(Stmt *body) {
    isFlagSet_ = false;
    visit(body, Place::Construct);
    if (!isFlagSet_)
      return body;
    Expr *name = make_.nameOfCaptured(variable_);
    const SourceLocation at = make_.location;
    // The `do` catches `continue`.
    return make_.block(
        {new (make_.context) DoStmt(body, make_.number(0), at, at, at),
         make_.onlyIf(make_.valueOf(flagOf(name)),
                      make_.block({setFlag(name, false), make_.assignment(name, name)}))});
  }

private:
  /// In `Parallel`, Clang sets the flag itself.
  enum class Place { Construct, Parallel, LambdaOrTask };

  Expr *flagOf(Expr *name) const {
    return make_.subscript(make_.addressAs(make_.context.BoolTy, name),
                           make_.sizeOf(name->getType()));
  }

  Expr *setFlag(Expr *name, bool value) const {
    ASTContext &context = make_.context;
    return make_.assignment(flagOf(name),
                            CXXBoolLiteralExpr::Create(context, value, context.BoolTy, {}));
  }

  void visitLambda(LambdaExpr &lambda) {
    if (llvm::none_of(lambda.captures(), [&](const LambdaCapture &capture) {
          return capture.getCaptureKind() == LCK_ByRef &&
                 declaresSameEntity(capture.getCapturedVar(), variable_);
        }))
      return;
    if (FunctionTemplateDecl *generic = lambda.getDependentCallOperator())
      for (FunctionDecl *instance : generic->specializations())
        visitParts(instance->getBody(), Place::LambdaOrTask);
    else
      visitParts(lambda.getBody(), Place::LambdaOrTask);
  }

  void visitDirective(OMPExecutableDirective &directive, Place place) {
    const OpenMPDirectiveKind kind = directive.getDirectiveKind();
    const auto isVariable = [&](Stmt *item) { return variableOf(cast<Expr>(item)) == variable_; };
    const bool hasOwnCopy = llvm::any_of(directive.clauses(), [&](OMPClause *clause) {
      return isOpenMPPrivate(clause->getClauseKind()) &&
             llvm::any_of(clause->children(), isVariable);
    });
    if (hasOwnCopy || isOpenMPTargetExecutionDirective(kind))
      return;
    if (isOpenMPTaskingDirective(kind))
      place = Place::LambdaOrTask;
    else if (isOpenMPParallelDirective(kind))
      place = std::max(place, Place::Parallel);
    visitParts(&directive, place);
  }

  void visitParts(Stmt *code, Place place) {
    if (code)
      for (Stmt *&part : code->children())
        visit(part, place);
  }

  void visit(Stmt *&code, Place place) {
    if (!code)
      return;
    if (auto *lambda = dyn_cast<LambdaExpr>(code))
      return visitLambda(*lambda);
    if (auto *directive = dyn_cast<OMPExecutableDirective>(code))
      return visitDirective(*directive, place);
    if (auto *region = dyn_cast<CapturedStmt>(code)) {
      Stmt *body = region->getCapturedStmt();
      visit(body, place);
      region->getStoredStmts()[region->capture_size()] = body;
      return region->getCapturedDecl()->setBody(body);
    }
    visitParts(code, place);
    auto *name = dyn_cast_or_null<DeclRefExpr>(targetOf(code));
    if (!name || variableOf(name) != variable_ || place == Place::Construct)
      return;
    isFlagSet_ = true;
    if (auto *assignment = cast<Expr>(code); place == Place::LambdaOrTask)
      code = BinaryOperator::Create(make_.context, setFlag(name, true), assignment, BO_Comma,
                                    assignment->getType(), assignment->getValueKind(), OK_Ordinary,
                                    make_.location, {});
  }

  const Expressions &make_;
  ValueDecl *variable_;
  bool isFlagSet_ = false;
};

void trackInLoop(Tracker &tracker, OMPLoopDirective &directive) {
  Stmt *innermost = nullptr;
  OMPLoopBasedDirective::doForAllLoops(directive.getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
                                       directive.getLoopsNumber(), [&](unsigned, Stmt *loop) {
                                         innermost = loop;
                                         return false;
                                       });
  if (auto *loop = dyn_cast<ForStmt>(innermost))
    loop->setBody(tracker.track(loop->getBody()));
  else if (auto *range = dyn_cast<CXXForRangeStmt>(innermost))
    range->setBody(tracker.track(range->getBody()));
}

} // namespace

void trackInnerAssignments(const Directive &directive, OMPExecutableDirective &made) {
  // A taskloop's copies have no flag.
  if (directive.context->isDependentContext() || isOpenMPTaskingDirective(directive.kind) ||
      !innerAssignments.isOn())
    return;
  const Expressions make(directive.sema.getASTContext(), directive.location);
  for (const auto *clause : made.getClausesOfKind<OMPLastprivateClause>())
    for (const Expr *item : clause->varlist()) {
      if (clause->getKind() != OMPC_LASTPRIVATE_conditional)
        break;
      Tracker tracker(make, const_cast<ValueDecl *>(variableOf(item)));
      if (auto *loop = dyn_cast<OMPLoopDirective>(&made))
        trackInLoop(tracker, *loop);
      else
        for (Stmt *&section : made.getRawStmt()->children())
          section = tracker.track(section);
    }
}

} // namespace opencuda::mend
