// Clang: refuses a section or an element of a shaped pointer, such as (([n][m])p)[1:2][3].
// Right: `target update` takes it. Sema sees an array of variable length, and the code generator a
//   pointer that is cast to one.
// Test: tests/programs/openmp/clause_operands.cpp
#include "driver/mend/openmp/mapping/ShapedSections.h"

#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/ExprOpenMP.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend shapedSections = {};

Expr *shapeAsArray(ASTContext &context, Expr *base) {
  using enum llvm::omp::Clause;
  auto *shaped = dyn_cast_or_null<OMPArrayShapingExpr>(base ? base->IgnoreParens() : nullptr);
  if (!shaped || !llvm::is_contained({OMPC_to, OMPC_from}, currentClause()) ||
      !shapedSections.isOn())
    return base;
  QualType type = context.DependentTy;
  if (!shaped->isInstantiationDependent()) {
    type = shaped->getBase()->getType()->getPointeeType();
    for (Expr *extent : llvm::reverse(shaped->getDimensions()))
      type = context.getVariableArrayType(type, extent, ArraySizeModifier::Normal, 0);
  }
  auto *array = OMPArrayShapingExpr::Create(context, type, shaped->getBase(),
                                            shaped->getLParenLoc(), shaped->getRParenLoc(),
                                            shaped->getDimensions(), shaped->getBracketsRanges());
  if (type->isDependentType())
    array->setDependence(array->getDependence() | ExprDependence::TypeValueInstantiation);
  return new (context) ParenExpr(base->getBeginLoc(), base->getEndLoc(), array);
}

bool isPartOfShape(const Expr *item) {
  item = item->IgnoreParenImpCasts();
  if (isa<ArraySectionExpr, ArraySubscriptExpr, MemberExpr>(item))
    return isPartOfShape(cast<Expr>(*item->child_begin()));
  return isa<OMPArrayShapingExpr>(item) && item->getType()->isArrayType();
}

Expr *withShapeAsCast(const Expressions &make, Expr *part) {
  if (!isPartOfShape(part))
    return part;
  ASTContext &context = make.context;
  part = part->IgnoreParens();
  if (auto *element = dyn_cast<ArraySubscriptExpr>(part))
    return make.subscript(withShapeAsCast(make, element->getBase()), element->getIdx());
  if (auto *member = dyn_cast<MemberExpr>(part))
    return MemberExpr::CreateImplicit(context, withShapeAsCast(make, member->getBase()),
                                      member->isArrow(), member->getMemberDecl(), member->getType(),
                                      VK_LValue, member->getObjectKind());
  if (auto *conversion = dyn_cast<ImplicitCastExpr>(part)) {
    const CXXCastPath bases(conversion->path());
    return ImplicitCastExpr::Create(context, part->getType(), conversion->getCastKind(),
                                    withShapeAsCast(make, conversion->getSubExpr()), &bases,
                                    part->getValueKind(), {});
  }
  auto *shaped = dyn_cast<OMPArrayShapingExpr>(part);
  if (!shaped)
    return part;
  const QualType pointer = context.getPointerType(shaped->getType());
  return make.subscript(CStyleCastExpr::Create(context, pointer, VK_PRValue, CK_BitCast,
                                               make.valueOf(shaped->getBase()), nullptr, {},
                                               context.getTrivialTypeSourceInfo(pointer),
                                               make.location, make.location),
                        make.number(0));
}

REPLACE_IN_CLANG(makeSubscript, &Sema::ActOnArraySubscriptExpr,
                 "_ZN5clang4Sema23ActOnArraySubscriptExprEPNS_5ScopeEPNS_4ExprENS_"
                 "14SourceLocationEN4llvm15MutableArrayRefIS4_EES5_");

ExprResult makeSubscript(Sema &sema, Scope *scope, Expr *base, SourceLocation open,
                         MultiExprArg indices, SourceLocation close) {
  return makeSubscriptInClang(sema, scope, shapeAsArray(sema.Context, base), open, indices, close);
}

} // namespace opencuda::mend
