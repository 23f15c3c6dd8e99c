// Clang: refuses an array of variable length in `copyprivate`.
// Right: it is copied like any other. The clause hands out the array's address, and each thread
//   then copies the elements before a second barrier.
// Test: tests/programs/openmp/variable_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Mapping.h"
#include "driver/mend/openmp/hooks/Statements.h"
#include "driver/mend/openmp/hooks/VariableItems.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend variableBroadcasts = {};

bool areBroadcastsMended() { return variableBroadcasts.isOn(); }

namespace {

OMPClause *broadcastOf(const Expressions &make, VarDecl *pointer) {
  const auto standIn = [&] {
    return make.nameOf(make.variable(pointer->getDeclContext(), pointer->getInit()));
  };
  Expr *source = standIn(), *destination = standIn();
  return OMPCopyprivateClause::Create(make.context, make.location, make.location, make.location,
                                      make.nameOf(pointer), source, destination,
                                      make.assignment(destination, source));
}

} // namespace

void withVariableBroadcasts(FunctionGenerator &function, const OMPExecutableDirective &directive,
                            llvm::function_ref<void()> generate) {
  if (!directive.hasClausesOfKind<OMPCopyprivateClause>() || !variableBroadcasts.isOn())
    return generate();
  auto *owner = const_cast<DeclContext *>(
      directive.getInnermostCapturedStmt()->getCapturedDecl()->getParent());
  const Expressions make(owner->getParentASTContext(), directive.getBeginLoc());
  const llvm::SmallVector<OMPClause *> written(directive.clauses());
  llvm::SmallVector<OMPClause *> clauses = written;
  llvm::SmallVector<Stmt *> copies;
  HiddenItems hidden;
  for (const auto *clause : directive.getClausesOfKind<OMPCopyprivateClause>()) {
    for (auto [item, destination, source, assignment] :
         llvm::zip(clause->varlist(), clause->destination_exprs(), clause->source_exprs(),
                   clause->assignment_ops())) {
      if (!hasVariableLength(item))
        continue;
      Expr *own = firstElementOf(make, const_cast<Expr *>(item));
      VarDecl *chosen = make.variable(owner, own);
      generateVariable(function, *chosen);
      clauses.push_back(broadcastOf(make, chosen));
      Expr *isOther =
          BinaryOperator::Create(make.context, make.valueOf(make.nameOf(chosen)), own, BO_NE,
                                 make.context.BoolTy, VK_PRValue, OK_Ordinary, make.location, {});
      copies.push_back(
          make.onlyIf(isOther, copyElements(make, item->getType(), own, make.nameOf(chosen),
                                            {destination, source, assignment})));
    }
    hidden.hide(*clause, hasVariableLength);
  }
  if (copies.empty())
    return generate();
  setClauses(make.context, directive, clauses);
  generate();
  setClauses(make.context, directive, written);
  copies.push_back(OMPBarrierDirective::Create(make.context, make.location, make.location));
  generateStatement(function, make.block(copies));
}

} // namespace opencuda::mend
