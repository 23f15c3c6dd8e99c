#include "driver/mend/openmp/hooks/Expressions.h"

namespace opencuda::mend {

using namespace clang;

Expr *Expressions::number(int value) const {
  return IntegerLiteral::Create(context, context.MakeIntValue(value, context.LongTy),
                                context.LongTy, location);
}

Expr *Expressions::sizeOf(QualType type) const {
  return new (context) UnaryExprOrTypeTraitExpr(UETT_SizeOf, context.getTrivialTypeSourceInfo(type),
                                                context.getSizeType(), location, location);
}

Expr *Expressions::elementsOf(QualType array) const {
  return arithmetic(sizeOf(array), BO_Div, sizeOf(context.getBaseElementType(array)));
}

Expr *Expressions::asLong(Expr *integer) const {
  return convert(valueOf(integer), context.LongTy, CK_IntegralCast);
}

Expr *Expressions::arithmetic(Expr *left, BinaryOperatorKind operation, Expr *right) const {
  const QualType type = BinaryOperator::isComparisonOp(operation) ? context.BoolTy : context.LongTy;
  return BinaryOperator::Create(context, asLong(left), asLong(right), operation, type, VK_PRValue,
                                OK_Ordinary, location, {});
}

Expr *Expressions::nameOf(ValueDecl *variable) const {
  return DeclRefExpr::Create(context, {}, {}, variable,
                             /*RefersToEnclosingVariableOrCapture=*/false, location,
                             variable->getType().getNonReferenceType(), VK_LValue);
}

Expr *Expressions::nameOfCaptured(ValueDecl *variable) const {
  auto *name = cast<DeclRefExpr>(nameOf(variable));
  name->DeclRefExprBits.RefersToEnclosingVariableOrCapture = true;
  return name;
}

Expr *Expressions::valueOf(Expr *operand) const {
  return operand->isGLValue()
             ? convert(operand, operand->getType().getUnqualifiedType(), CK_LValueToRValue)
             : operand;
}

Expr *Expressions::addressOf(Expr *place) const {
  return UnaryOperator::Create(context, place, UO_AddrOf, context.getPointerType(place->getType()),
                               VK_PRValue, OK_Ordinary, location, /*CanOverflow=*/false, {});
}

Expr *Expressions::addressAs(QualType type, Expr *place) const {
  return convert(addressOf(place), context.getPointerType(type), CK_BitCast);
}

Expr *Expressions::subscript(Expr *arrayOrPointer, Expr *index) const {
  const QualType type = arrayOrPointer->getType();
  Expr *pointer = type->isArrayType() ? convert(arrayOrPointer, context.getArrayDecayedType(type),
                                                CK_ArrayToPointerDecay)
                                      : valueOf(arrayOrPointer);
  return new (context)
      ArraySubscriptExpr(pointer, asLong(index), pointer->getType()->getPointeeType(), VK_LValue,
                         OK_Ordinary, location);
}

Expr *Expressions::section(Expr *pointer, Expr *length) const {
  return new (context)
      ArraySectionExpr(pointer, nullptr, asLong(length), nullptr, context.ArraySectionTy, VK_LValue,
                       OK_Ordinary, location, {}, location);
}

Expr *Expressions::defaultLength(ArraySectionExpr &section) const {
  const QualType array = ArraySectionExpr::getBaseOriginalType(section.getBase());
  Expr *length =
      arithmetic(sizeOf(array), BO_Div, sizeOf(context.getAsArrayType(array)->getElementType()));
  if (Expr *lower = section.getLowerBound())
    length = arithmetic(length, BO_Sub, lower);
  if (Expr *step = section.getStride())
    length =
        arithmetic(arithmetic(length, BO_Add, arithmetic(step, BO_Sub, number(1))), BO_Div, step);
  return length;
}

VarDecl *Expressions::variable(DeclContext *owner, Expr *value) const {
  auto *made = VarDecl::Create(context, owner, location, location, nullptr, value->getType(),
                               nullptr, SC_None);
  made->setImplicit();
  made->setInit(value);
  made->markUsed(context);
  return made;
}

Stmt *Expressions::declaration(Decl *variable) const {
  return new (context) DeclStmt(DeclGroupRef(variable), location, location);
}

Expr *Expressions::assignment(Expr *place, Expr *value) const {
  return BinaryOperator::Create(context, place, valueOf(value), BO_Assign, place->getType(),
                                VK_PRValue, OK_Ordinary, location, {});
}

Stmt *Expressions::onlyIf(Expr *condition, Stmt *statement) const {
  return IfStmt::Create(context, location, IfStatementKind::Ordinary, nullptr, nullptr, condition,
                        location, location, statement);
}

Stmt *Expressions::block(ArrayRef<Stmt *> statements) const {
  return CompoundStmt::Create(context, statements, {}, location, location);
}

Expr *Expressions::convert(Expr *operand, QualType type, CastKind kind) const {
  return ImplicitCastExpr::Create(context, type, kind, operand, nullptr, VK_PRValue, {});
}

} // namespace opencuda::mend
