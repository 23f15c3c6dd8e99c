// Clang: copies only the first element of an array of structures or objects in `lastprivate` or
//   `copyprivate`, if it is a data member or is named by a reference. It crashes on complex ones.
// Right: every element is assigned.
// Test: tests/programs/openmp/member_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Expressions.h"
#include "driver/mend/openmp/hooks/LastprivateClause.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend lastprivateArrays = {};

Expr *assignEveryElement(const Expr &item, Expr *source, Expr *destination, Expr *assignment) {
  const auto *name = dyn_cast<DeclRefExpr>(&item);
  if (!assignment || !name || !name->getDecl()->getType()->isReferenceType() ||
      !lastprivateArrays.isOn())
    return assignment;
  Sema &sema = currentDirective()->sema.SemaRef;
  ASTContext &context = sema.getASTContext();
  const QualType array = item.getType();
  // VariableTaskItems.cpp copies those of a taskloop itself.
  if (!array->isArrayType() || sema.CurContext->isDependentContext() ||
      (array->isVariableArrayType() && isOpenMPTaskingDirective(currentDirective()->kind)))
    return assignment;

  const SourceLocation at = item.getExprLoc();
  const QualType type = context.getSizeType();
  const auto number = [&](uint64_t value) {
    return IntegerLiteral::Create(context, context.MakeIntValue(value, type), type, at);
  };
  auto *counter = VarDecl::Create(context, sema.CurContext, at, at, &context.Idents.get(".element"),
                                  type, nullptr, SC_None);
  counter->setInit(number(0));
  counter->markUsed(context);
  const auto index = [&] {
    return DeclRefExpr::Create(context, {}, {}, counter, false, at, type, VK_LValue);
  };
  const auto elementOf = [&](Expr *first) {
    Expr *address = sema.CreateBuiltinUnaryOp(at, UO_AddrOf, first).get();
    // Without a cast, the code generator would step by whole arrays.
    address = ImplicitCastExpr::Create(context, address->getType(), CK_BitCast, address, nullptr,
                                       VK_PRValue, {});
    return sema.CreateBuiltinArraySubscriptExpr(address, at, index(), at).get();
  };
  const ExprResult step = sema.ActOnFinishFullExpr(
      sema.BuildBinOp(nullptr, at, BO_Assign, elementOf(destination), elementOf(source)).get(), at,
      /*DiscardedValue=*/true);
  if (!step.isUsable())
    return assignment;
  Expr *count = Expressions(context, at).elementsOf(array);
  Stmt *loop = new (context)
      ForStmt(context, new (context) DeclStmt(DeclGroupRef(counter), at, at),
              sema.CreateBuiltinBinOp(at, BO_LT, index(), count).get(), nullptr,
              sema.CreateBuiltinUnaryOp(at, UO_PreInc, index()).get(), step.get(), at, at, at);
  return new (context)
      StmtExpr(CompoundStmt::Create(context, loop, {}, at, at), context.VoidTy, at, at, 0);
}

REPLACE_IN_CLANG(createCopyprivate, &OMPCopyprivateClause::Create,
                 "_ZN5clang20OMPCopyprivateClause6CreateERKNS_10ASTContextENS_14SourceLocationES4_"
                 "S4_N4llvm8ArrayRefIPNS_4ExprEEES9_S9_S9_");

OMPCopyprivateClause *createCopyprivate(const ASTContext &context, SourceLocation start,
                                        SourceLocation open, SourceLocation end,
                                        ArrayRef<Expr *> items, ArrayRef<Expr *> sources,
                                        ArrayRef<Expr *> destinations,
                                        ArrayRef<Expr *> assignments) {
  llvm::SmallVector<Expr *> copies(assignments);
  for (auto [item, source, destination, copy] : llvm::zip(items, sources, destinations, copies))
    copy = assignEveryElement(*item, source, destination, copy);
  return createCopyprivateInClang(context, start, open, end, items, sources, destinations, copies);
}

} // namespace opencuda::mend
