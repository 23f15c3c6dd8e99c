// Clang: refuses to reduce whole rows of an array, as in `table[1:2]` or `table[1]`.
// Right: each element of the rows is reduced, as in `table[1:2][:]`.
// Test: tests/programs/openmp/variable_reductions.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/ReductionClause.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend reducedRows = {};

namespace {

/// Null where only a template's instance will tell.
QualType elementTypeOf(const Expr *item) {
  item = item->IgnoreParenImpCasts();
  const auto *section = dyn_cast<ArraySectionExpr>(item);
  const auto *element = dyn_cast<ArraySubscriptExpr>(item);
  if (!section && !element)
    return item->getType();
  const QualType whole = elementTypeOf(section ? section->getBase() : element->getBase());
  if (whole.isNull())
    return whole;
  return whole->isArrayType() ? whole->getAsArrayTypeUnsafe()->getElementType()
                              : whole->getPointeeType();
}

} // namespace

Expr *completeRows(const Directive &directive, Expr *item) {
  if (!isa<ArraySectionExpr, ArraySubscriptExpr>(item->IgnoreParens()) || !reducedRows.isOn())
    return item;
  const SourceLocation end = item->getEndLoc();
  for (QualType row = elementTypeOf(item); !row.isNull() && row->isArrayType();
       row = elementTypeOf(item)) {
    const ExprResult whole = directive.sema.ActOnOMPArraySectionExpr(
        item, end, /*LowerBound=*/nullptr, end, /*ColonLocSecond=*/{}, /*Length=*/nullptr,
        /*Stride=*/nullptr, end);
    if (!whole.isUsable())
      break;
    item = whole.get();
  }
  closeSections(directive.sema.SemaRef, item);
  return item;
}

} // namespace opencuda::mend
