#include "driver/mend/openmp/hooks/ClauseOperands.h"

namespace opencuda::mend {

using namespace clang;

static void addBounds(Stmt *item, llvm::SmallVectorImpl<Stmt *> &bounds) {
  item = cast<Expr>(item)->IgnoreParenImpCasts();
  if (!isa<ArraySectionExpr, ArraySubscriptExpr>(item))
    return;
  addBounds(*item->child_begin(), bounds);
  llvm::append_range(bounds, llvm::drop_begin(item->children()));
}

llvm::SmallVector<Stmt *> operandsOf(OMPClause &clause) {
  llvm::SmallVector<Stmt *> operands;
  if (auto *linear = dyn_cast<OMPLinearClause>(&clause)) {
    operands.push_back(linear->getStep());
  } else if (isa<OMPReductionClause, OMPInReductionClause, OMPTaskReductionClause>(clause)) {
    for (Stmt *item : clause.children())
      addBounds(item, operands);
  } else if (auto *prepared = OMPClauseWithPreInit::get(&clause);
             prepared && !isa<OMPFirstprivateClause, OMPLastprivateClause>(clause)) {
    // Clang may have moved the expression into a variable that the clause declares.
    llvm::append_range(operands, clause.children());
    operands.push_back(prepared->getPreInitStmt());
  }
  llvm::erase(operands, nullptr);
  return operands;
}

} // namespace opencuda::mend
