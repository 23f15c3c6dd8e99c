#include "tools/migrate/analysis/Calls.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Sema/Sema.h>

namespace opencuda::migrate {
namespace {

using namespace clang;

/// Without the conversions and copies that the source does not spell.
const Expr &asWritten(const Expr &expression) {
  const Expr *inner = expression.IgnoreImplicitAsWritten();
  const auto *construction = dyn_cast<CXXConstructExpr>(inner);
  if (construction && construction->getNumArgs() > 0 &&
      construction->getParenOrBraceRange().isInvalid() &&
      !isa<CXXDefaultArgExpr>(construction->getArg(0)))
    return asWritten(*construction->getArg(0));
  return *inner;
}

const Expr *insideCastOrParentheses(const Expr &expression) {
  if (const auto *parentheses = dyn_cast<ParenExpr>(&expression))
    return parentheses->getSubExpr();
  const auto *cast = dyn_cast<ExplicitCastExpr>(&expression);
  return cast && !cast->getType()->isRecordType() ? cast->getSubExprAsWritten() : nullptr;
}

const Expr *addressed(const Expr &expression) {
  const auto *unary = dyn_cast<UnaryOperator>(&expression);
  return unary && unary->getOpcode() == UO_AddrOf ? unary->getSubExpr() : nullptr;
}

std::optional<int64_t> valueOf(const Expr &argument, ASTContext &context) {
  if (argument.isValueDependent() || argument.isTypeDependent() || argument.getType().isNull())
    return std::nullopt;
  if (const QualType type = argument.getType(); type->isPointerType() || type->isNullPtrType()) {
    Expr::EvalResult result;
    const bool isNull = argument.EvaluateAsRValue(result, context) && !result.HasSideEffects &&
                        result.Val.isLValue() && result.Val.isNullPointer();
    return isNull ? std::optional(0) : std::nullopt;
  }
  Expr::EvalResult result;
  return argument.EvaluateAsInt(result, context) ? result.Val.getInt().tryExtValue() : std::nullopt;
}

} // namespace

std::optional<FunctionId> Calls::functionNamedBy(const Expr &expression) {
  const Expr *name = expression.IgnoreParenImpCasts();
  const NamedDecl *named = nullptr;
  if (const auto *reference = dyn_cast<DeclRefExpr>(name))
    named = reference->getDecl();
  else if (const auto *member = dyn_cast<MemberExpr>(name))
    named = member->getMemberDecl();
  else if (const auto *set = dyn_cast<OverloadExpr>(name); set && set->getNumDecls() == 1)
    named = (*set->decls_begin())->getUnderlyingDecl();
  const FunctionDecl *function = named ? named->getAsFunction() : nullptr;
  return function ? declarations_.functionOf(*function) : std::nullopt;
}

/// It stops at a cast that a macro hides, since the core must be a piece of the call's text.
const Expr *Calls::findCore(const Expr *written, const Reading &whole, Span &span) {
  const Expr *inner = insideCastOrParentheses(*written);
  const Reading reading = inner ? pass_.places.within(inner->getSourceRange(), whole) : Reading();
  if (!reading.isExact)
    return written;
  span = reading.span;
  return findCore(&asWritten(*inner), whole, span);
}

Argument Calls::describeArgument(const Expr &given, const Reading &whole) {
  ASTContext &context = pass_.sema.getASTContext();
  Argument argument;
  const Expr *written = &asWritten(given);
  if (const auto *fallback = dyn_cast<CXXDefaultArgExpr>(written))
    written = &asWritten(*fallback->getExpr());
  else
    argument.core = argument.span = pass_.places.within(written->getSourceRange(), whole).span;
  argument.isPack =
      isa<PackExpansionExpr>(written) || pass_.places.text(argument.span) == "__VA_ARGS__";
  argument.value = valueOf(*written, context);
  argument.writtenType =
      pass_.names.spell(written->getType().getCanonicalType().getUnqualifiedType());

  const Expr &core = *findCore(written, whole, argument.core);
  const Expr *operand = addressed(core);
  if (operand)
    if (const Reading reading = pass_.places.within(operand->getSourceRange(), whole);
        reading.isExact)
      argument.addressOf = reading.span;
  argument.type = pass_.names.spell(operand && core.isTypeDependent()
                                        ? context.getPointerType(operand->getType())
                                        : core.getType());

  const Expr *named = core.IgnoreParenCasts();
  if (const Expr *object = addressed(*named))
    named = object->IgnoreParens();
  argument.function = functionNamedBy(*named);
  if (const auto *reference = dyn_cast<DeclRefExpr>(named))
    if (const auto *variable = dyn_cast<VarDecl>(reference->getDecl()))
      argument.variable = declarations_.variableOf(*variable);
  return argument;
}

Call Calls::describe(const Reading &whole, llvm::ArrayRef<const Expr *> arguments,
                     bool keepsCount) {
  Call call{.span = whole.span};
  for (const Expr *given : arguments) {
    Argument argument = describeArgument(*given, whole);
    Argument *previous = call.arguments.empty() ? nullptr : &call.arguments.back();
    if (!previous || argument.span.empty() || argument.span.begin >= previous->span.end) {
      call.arguments.push_back(std::move(argument));
      continue;
    }
    const Span shared{whole.span.file, previous->span.begin, argument.span.end};
    *previous = {.span = shared, .core = shared, .isPack = true};
    if (keepsCount)
      call.arguments.push_back(Argument(*previous));
  }
  return call;
}

} // namespace opencuda::migrate
