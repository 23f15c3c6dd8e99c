// Clang: finds the end of a reduced `array[first:]` of variable length by evaluating the array's
//   declared length again. Its variables may have changed, and are unknown inside the region.
// Right: the section ends where the array does. Its length is spelled out with `sizeof`.
// Test: tests/programs/openmp/variable_reductions.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/ReductionClause.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend openSections = {};

namespace {

Expr *firstElement(Sema &sema, Expr *array) {
  const SourceLocation end = array->getEndLoc();
  Expr *zero = sema.ActOnIntegerConstant(end, 0).get();
  return sema.ActOnArraySubscriptExpr(nullptr, array, end, zero, end).get();
}

/// An ordinary expression with the type of one of the item's elements, or null.
Expr *representative(Sema &sema, Expr *item) {
  item = item->IgnoreParenImpCasts();
  auto *section = dyn_cast<ArraySectionExpr>(item);
  auto *element = dyn_cast<ArraySubscriptExpr>(item);
  if (!section && !element)
    return item;
  Expr *array = representative(sema, section ? section->getBase() : element->getBase());
  return array ? firstElement(sema, array) : nullptr;
}

Expr *lengthFrom(Sema &sema, Expr *array, Expr *first) {
  const SourceLocation end = array->getEndLoc();
  const auto sizeOf = [&](Expr *operand) {
    return sema.CreateUnaryExprOrTypeTraitExpr(operand, end, UETT_SizeOf).get();
  };
  Expr *whole = sizeOf(array);
  Expr *part = sizeOf(firstElement(sema, array));
  Expr *length = whole && part ? sema.BuildBinOp(nullptr, end, BO_Div, whole, part).get() : nullptr;
  return length && first ? sema.BuildBinOp(nullptr, end, BO_Sub, length, first).get() : length;
}

} // namespace

void closeSections(Sema &sema, Expr *item) {
  if (!openSections.isOn())
    return;
  while (auto *section = dyn_cast<ArraySectionExpr>(item->IgnoreParenImpCasts())) {
    item = section->getBase();
    if (section->getLength() || section->getColonLocFirst().isInvalid())
      continue;
    if (Expr *array = representative(sema, item); array && array->getType()->isVariableArrayType())
      // The children are the base, the lower bound and the length.
      *std::next(section->children().begin(), 2) =
          lengthFrom(sema, array, section->getLowerBound());
  }
}

} // namespace opencuda::mend
