#include "driver/mend/openmp/reductions/ScanStatements.h"

namespace opencuda::mend {

using namespace clang;

Expr *ScanStatements::newVariable(QualType type) const {
  auto *variable = VarDecl::Create(context, region.getCapturedDecl(), location, location,
                                   &context.Idents.get(".omp.scan"), type, nullptr, SC_None);
  variable->setImplicit();
  return nameOf(variable);
}

Expr *ScanStatements::assign(Expr *place, Expr *value) const {
  const QualType type = place->getType();
  value = valueOf(value);
  if (!context.hasSameUnqualifiedType(type, value->getType()))
    value =
        ImplicitCastExpr::Create(context, type, CK_IntegralCast, value, nullptr, VK_PRValue, {});
  return BinaryOperator::Create(context, place, value, BO_Assign, type,
                                context.getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue,
                                OK_Ordinary, location, {});
}

Stmt *ScanStatements::sequence(ArrayRef<Stmt *> statements) const {
  return CompoundStmt::Create(context, statements, {}, location, location);
}

Stmt *ScanStatements::inlined(Stmt *body) const {
  CapturedDecl *owner = CapturedDecl::Create(context, region.getCapturedDecl(), 1);
  owner->setContextParam(0, region.getCapturedDecl()->getContextParam());
  owner->setBody(body);
  return CapturedStmt::Create(context, body, CR_OpenMP, {}, {}, owner,
                              const_cast<RecordDecl *>(region.getCapturedRecordDecl()));
}

Stmt *ScanStatements::once(Stmt *body, ArrayRef<OMPClause *> clauses) const {
  Expr *remaining = newVariable(context.LongTy);
  LoopParts loop;
  loop.clear(1);
  loop.Counters = {newVariable(context.LongTy)};
  loop.PrivateCounters = {newVariable(context.LongTy)};
  loop.Inits = loop.Updates = loop.Finals = {number(0)};
  loop.IterationVarRef = remaining;
  loop.LastIteration = number(0);
  loop.PreCond = number(1);
  loop.Init = assign(remaining, number(1));
  loop.Cond = valueOf(remaining);
  loop.Inc = assign(remaining, number(0));
  Stmt *statement = new (context)
      ForStmt(context, loop.Init, loop.Cond, nullptr, loop.Inc, body, location, location, location);
  return OMPSimdDirective::Create(context, location, location, 1, clauses, inlined(statement),
                                  loop);
}

} // namespace opencuda::mend
