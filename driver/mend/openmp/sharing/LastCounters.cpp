// Clang: computes the last value of a counter whose bounds use an outer counter from the longest of
//   its loops, and from wherever the outer counter happens to stand.
// Right: it is the value that the sequentially last of those loops leaves.
// Test: tests/programs/openmp/triangular_last_values.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Expressions.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend lastCounters = {};

namespace {

/// Builds code that runs single loops of a nest again, without their bodies.
class Replay {
public:
  Replay(OMPLoopDirective &nest, ASTContext &tree, DeclContext &function)
      : nest_(nest), tree_(tree), function_(function), at_(nest.getBeginLoc()), build_(tree, at_) {
    OMPLoopBasedDirective::doForAllLoops(nest.getInnermostCapturedStmt()->getCapturedStmt(),
                                         /*TryImperfectlyNestedLoops=*/true, nest.getLoopsNumber(),
                                         [&](unsigned, Stmt *loop) {
                                           loops_.push_back(dyn_cast<ForStmt>(loop));
                                           return false;
                                         });
  }

  bool isPossible() const {
    return !llvm::is_contained(loops_, nullptr) &&
           llvm::all_of(nest_.counters(),
                        [](Expr *counter) { return counter->getType()->isScalarType(); });
  }

  Expr *lastValue(unsigned level) const {
    Stmt *steps[] = {inLastOuterIteration(level, run(level, new (tree_) NullStmt(at_))),
                     new (tree_) NullStmt(at_)};
    return new (tree_) StmtExpr(block(steps), tree_.VoidTy, at_, at_, /*TemplateDepth=*/0);
  }

private:
  CompoundStmt *block(ArrayRef<Stmt *> steps) const {
    return CompoundStmt::Create(tree_, steps, {}, at_, at_);
  }

  Stmt *run(unsigned level, Stmt *body) const {
    return new (tree_) ForStmt(tree_, nest_.inits()[level], loops_[level]->getCond(), nullptr,
                               loops_[level]->getInc(), body, at_, at_, at_);
  }

  Stmt *assign(Expr *place, Expr *value) const {
    return BinaryOperator::Create(tree_, place, build_.valueOf(value), BO_Assign, place->getType(),
                                  VK_PRValue, OK_Ordinary, at_, {});
  }

  VarDecl *copyOf(Expr *counter) const {
    auto *copy = VarDecl::Create(tree_, &function_, at_, at_, &tree_.Idents.get(".counter"),
                                 counter->getType(), nullptr, SC_None);
    copy->setInit(build_.valueOf(counter));
    copy->setIsUsed();
    return copy;
  }

  /// Runs `code` with the counters that this level's bounds use as in their last iteration.
  Stmt *inLastOuterIteration(unsigned level, Stmt *code) const {
    const Expr *used = nest_.dependent_counters()[level];
    if (!used)
      return code;
    const unsigned outer = llvm::find(nest_.counters(), used) - nest_.counters().begin();
    Expr *counter = nest_.counters()[outer];
    VarDecl *former = copyOf(counter);
    VarDecl *last = copyOf(counter);
    return block({new (tree_) DeclStmt(DeclGroupRef(former), at_, at_),
                  new (tree_) DeclStmt(DeclGroupRef(last), at_, at_),
                  inLastOuterIteration(outer, run(outer, assign(build_.nameOf(last), counter))),
                  assign(counter, build_.nameOf(last)), code,
                  assign(counter, build_.nameOf(former))});
  }

  OMPLoopDirective &nest_;
  ASTContext &tree_;
  DeclContext &function_;
  SourceLocation at_;
  Expressions build_;
  llvm::SmallVector<ForStmt *> loops_;
};

void replaceLastValues(OMPLoopDirective &nest, ASTContext &tree, DeclContext &function) {
  for (const auto [level, outer] : llvm::enumerate(nest.dependent_counters()))
    if (outer)
      if (const Replay replay(nest, tree, function); replay.isPossible())
        const_cast<Expr *&>(nest.finals()[level]) = replay.lastValue(level);
}

} // namespace

REPLACE_IN_CLANG(endFunction, &Sema::ActOnFinishFunctionBody,
                 "_ZN5clang4Sema23ActOnFinishFunctionBodyEPNS_4DeclEPNS_4StmtEbb");

Decl *endFunction(Sema &sema, Decl *declaration, Stmt *body, bool isInstance, bool keepsScope) {
  if (sema.getLangOpts().OpenMP && !sema.CurContext->isDependentContext() &&
      !sema.getDiagnostics().hasErrorOccurred() && lastCounters.isOn())
    contains(body, [&](const Stmt &statement) {
      if (const auto *nest = dyn_cast<OMPLoopDirective>(&statement))
        replaceLastValues(const_cast<OMPLoopDirective &>(*nest), sema.Context, *sema.CurContext);
      return false;
    });
  return endFunctionInClang(sema, declaration, body, isInstance, keepsScope);
}

} // namespace opencuda::mend
