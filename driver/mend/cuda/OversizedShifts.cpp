// Clang: a shift by a constant that is negative or not less than the type's width gives garbage,
//   and is no constant expression.
// Right: under nvcc it shifts every bit out, so that `(1u << N) - 1` is a mask for N = 32 too.
// Test: tests/programs/cuda/meaning_numbers.cu
#include "driver/mend/Mend.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend oversizedShifts = {};

namespace {

/// Clang has warned by now.
ExprResult shiftEverythingOut(Sema &sema, ExprResult built) {
  auto *shift = built.isUsable() ? dyn_cast<BinaryOperator>(built.get()) : nullptr;
  if (!shift || !sema.getLangOpts().CUDA || (!shift->isShiftOp() && !shift->isShiftAssignOp()) ||
      shift->isTypeDependent() || shift->getRHS()->isInstantiationDependent())
    return built;
  const auto *assignment = dyn_cast<CompoundAssignOperator>(shift);
  const QualType type = assignment ? assignment->getComputationLHSType() : shift->getType();
  if (!type->isIntegerType())
    return built;
  const ASTContext &context = sema.getASTContext();
  const unsigned bits = context.getIntWidth(type);
  const std::optional<llvm::APSInt> count = shift->getRHS()->getIntegerConstantExpr(context);
  if (!count || (!count->isNegative() && count->ult(bits)) || !oversizedShifts.isOn())
    return built;

  const bool keepsSign = type->isSignedIntegerType() &&
                         (shift->getOpcode() == BO_Shr || shift->getOpcode() == BO_ShrAssign);
  if (!keepsSign)
    shift->setOpcode(assignment ? BO_AndAssign : BO_And);
  shift->setRHS(IntegerLiteral::Create(context, llvm::APInt(bits, keepsSign ? bits - 1 : 0), type,
                                       shift->getEndLoc()));
  return built;
}

} // namespace

REPLACE_IN_CLANG(
    parseOperator, &Sema::ActOnBinOp,
    "_ZN5clang4Sema10ActOnBinOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprES7_");
REPLACE_IN_CLANG(instantiateOperator, &Sema::BuildBinOp,
                 "_ZN5clang4Sema10BuildBinOpEPNS_5ScopeENS_14SourceLocationENS_"
                 "18BinaryOperatorKindEPNS_4ExprES6_b");

ExprResult parseOperator(Sema &sema, Scope *scope, SourceLocation place, tok::TokenKind kind,
                         Expr *left, Expr *right) {
  return shiftEverythingOut(sema, parseOperatorInClang(sema, scope, place, kind, left, right));
}

ExprResult instantiateOperator(Sema &sema, Scope *scope, SourceLocation place,
                               BinaryOperatorKind kind, Expr *left, Expr *right, bool isFold) {
  return shiftEverythingOut(
      sema, instantiateOperatorInClang(sema, scope, place, kind, left, right, isFold));
}

} // namespace opencuda::mend
