// Shares a scan of numbers among the host's threads, which take blocks of iterations in turn. Only
// the step in the middle is ordered:
//
//   for each iteration of the block:  copy = identity; INPUT PHASE; total += copy; sums[i] = total
//   ordered:                          carry = original; original += total
//   for each iteration of the block:  copy = carry + sums[i]; SCAN PHASE
#include "driver/mend/openmp/reductions/ScanStatements.h"

namespace opencuda::mend {

using namespace clang;

namespace {

/// A short loop has about this many blocks, in case its iterations are slow.
constexpr int wantedBlocks = 64;
/// The sums of one block are on the thread's stack.
constexpr int longestBlock = 4096;

class BlockedLoop : ScanStatements {
public:
  BlockedLoop(const ScanStatements &build, LoopParts &loop) : ScanStatements(build), loop_(loop) {}

  void addVariable(Expr *original, Expr *copy, Expr *into, Expr *from, Expr *operation,
                   bool isInclusive) {
    const QualType type = copy->getType();
    Expr *identity = cast<VarDecl>(cast<DeclRefExpr>(copy)->getDecl())->getInit();
    Expr *pointer = declare(context.getPointerType(original->getType()));
    Expr *total = declare(type);
    Expr *carry = declare(type);
    Expr *sum =
        subscript(declare(context.getConstantArrayType(type, llvm::APInt(32, longestBlock), nullptr,
                                                       ArraySizeModifier::Normal, 0)),
                  offset_);
    start_.append({declaration(into), declaration(from), assign(pointer, addressOf(original)),
                   assign(total, identity)});
    const auto combine = [&](Expr *result, Expr *left, Expr *right) {
      return sequence({assign(into, left), assign(from, right), operation, assign(result, into)});
    };

    beforeInput_.push_back(assign(copy, identity));
    afterInput_.push_back(combine(total, total, copy));
    (isInclusive ? afterInput_ : beforeInput_).push_back(assign(sum, total));
    Expr *shared = subscript(pointer, number(0));
    ordered_.append({assign(carry, shared), combine(shared, carry, total)});
    beforeScan_.push_back(combine(copy, carry, sum));
    originals_.push_back(original);
    copies_.push_back(copy);
  }

  Stmt *finish(const ScanPhases &phases) {
    Expr *last = loop_.LastIteration;
    Expr *length =
        arithmetic(lesser(arithmetic(last, BO_Div, number(wantedBlocks)), number(longestBlock - 1)),
                   BO_Add, number(1));
    loop_.LastIteration =
        ImplicitCastExpr::Create(context, last->getType(), CK_IntegralCast,
                                 arithmetic(last, BO_Div, length), nullptr, VK_PRValue, {});

    // A `continue` in the input phase must not skip the sums.
    Stmt *input = new (context) DoStmt(phases.input, number(0), location, location, location);
    Stmt *steps = sequence(
        {forEachIteration({sequence(beforeInput_), input, sequence(afterInput_)}),
         OMPOrderedDirective::Create(context, location, location, {}, inlined(sequence(ordered_))),
         forEachIteration({sequence(beforeScan_), phases.scan})});
    OMPClause *copies =
        OMPPrivateClause::Create(context, location, location, location, originals_, copies_);
    start_.append(
        {assign(block_, loop_.IterationVarRef), assign(first_, arithmetic(block_, BO_Mul, length)),
         assign(count_,
                lesser(length, arithmetic(arithmetic(last, BO_Sub, first_), BO_Add, number(1)))),
         once(steps, copies), assign(loop_.IterationVarRef, block_)});
    return sequence(start_);
  }

private:
  Stmt *declaration(Expr *name) const {
    return new (context)
        DeclStmt(DeclGroupRef(cast<DeclRefExpr>(name)->getDecl()), location, location);
  }

  Expr *declare(QualType type) {
    Expr *name = newVariable(type);
    start_.push_back(declaration(name));
    return name;
  }

  Expr *lesser(Expr *left, Expr *right) const {
    return new (context)
        ConditionalOperator(arithmetic(left, BO_LT, right), location, left, location, right,
                            context.LongTy, VK_PRValue, OK_Ordinary);
  }

  Stmt *forEachIteration(ArrayRef<Stmt *> statements) const {
    Stmt *body = sequence({assign(loop_.IterationVarRef, arithmetic(first_, BO_Add, offset_)),
                           loop_.Updates.front(), sequence(statements)});
    return new (context)
        ForStmt(context, assign(offset_, number(0)), arithmetic(offset_, BO_LT, count_), nullptr,
                assign(offset_, arithmetic(offset_, BO_Add, number(1))), body, location, location,
                location);
  }

  LoopParts &loop_;
  SmallVector<Stmt *> start_, beforeInput_, afterInput_, ordered_, beforeScan_;
  SmallVector<Expr *> originals_, copies_;
  Expr *block_ = declare(context.LongTy);
  Expr *first_ = declare(context.LongTy);
  Expr *count_ = declare(context.LongTy);
  Expr *offset_ = declare(context.LongTy);
};

bool isNumber(const Expr *copy) {
  return copy->getType()->isArithmeticType() &&
         cast<VarDecl>(cast<DeclRefExpr>(copy)->getDecl())->hasInit();
}

} // namespace

bool allowsBlocks(const OMPClause *clause) {
  if (const auto *last = dyn_cast<OMPLastprivateClause>(clause))
    return last->getKind() != OMPC_LASTPRIVATE_conditional;
  const auto *reduction = dyn_cast<OMPReductionClause>(clause);
  if (!reduction)
    return !isa<OMPLinearClause>(clause);
  // The operation of a `declare reduction` is a call.
  return !reduction->getPreInitStmt() &&
         llvm::all_of(reduction->varlist(), llvm::IsaPred<DeclRefExpr>) &&
         llvm::all_of(reduction->privates(), isNumber) &&
         llvm::none_of(reduction->reduction_ops(), llvm::IsaPred<CallExpr>);
}

Stmt *scanInBlocks(const ScanStatements &build, const ScanPhases &phases,
                   ArrayRef<OMPClause *> reductions, LoopParts &loop) {
  BlockedLoop blocked(build, loop);
  for (OMPClause *each : reductions) {
    auto &clause = *cast<OMPReductionClause>(each);
    for (auto [original, copy, into, from, operation] :
         llvm::zip_equal(clause.varlist(), clause.privates(), clause.lhs_exprs(),
                         clause.rhs_exprs(), clause.reduction_ops()))
      blocked.addVariable(original, copy, into, from, operation, phases.isInclusive);
  }
  return blocked.finish(phases);
}

} // namespace opencuda::mend
