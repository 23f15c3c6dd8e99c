// Clang: drops a list item of a map, to or from clause that starts from an overloaded operator,
//   such as vector[i].items[0:n] or smart->items[0:n], and says nothing.
// Right: an item that is not mapped is an error.
// Test: tests/cli/openmp-host/refused-list-items.sh
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ExprOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend operatorsInItems = {};

namespace {

/// What is left of a list item without its members, subscripts, sections and offsets.
const Expr *startOf(const Expr *item) {
  item = item->IgnoreParenCasts();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(item))
    return startOf(element->getBase());
  if (const auto *shaped = dyn_cast<OMPArrayShapingExpr>(item))
    return startOf(shaped->getBase());
  if (const auto *sum = dyn_cast<BinaryOperator>(item))
    return startOf(sum->getLHS()->getType()->isIntegerType() ? sum->getRHS() : sum->getLHS());
  if (isa<MemberExpr, ArraySectionExpr, UnaryOperator>(item))
    return startOf(cast<Expr>(*item->child_begin()));
  return item;
}

} // namespace

void refuseOperators(const Expr &item) {
  const auto *call = dyn_cast<CXXOperatorCallExpr>(startOf(&item));
  if (!call || !call->getDirectCallee() || !operatorsInItems.isOn())
    return;
  DiagnosticsEngine &diagnostics = call->getDirectCallee()->getASTContext().getDiagnostics();
  reportError(diagnostics, call->getExprLoc(),
              "a list item cannot start from an overloaded operator; "
              "give its result a name, as a reference or a pointer")
      << item.getSourceRange();
}

} // namespace opencuda::mend
