#include "tools/migrate/opencl/warps/Harmless.h"

namespace opencuda::migrate::opencl {
namespace {

using namespace device;

bool isConstant(const Expression &expression) {
  return expression.kind == Expression::Kind::Literal ||
         expression.kind == Expression::Kind::Constant;
}

bool isPositive(const Expression &divisor) {
  if (divisor.kind == Expression::Kind::Cast && divisor.isImplicit)
    return isPositive(divisor.operands[0]);
  if (divisor.kind == Expression::Kind::Builtin)
    return !llvm::StringRef(divisor.text).contains("Idx");
  return isConstant(divisor) && divisor.integer > 0;
}

bool mayDivideByZero(const Expression &operation) {
  return (operation.text.starts_with('/') || operation.text.starts_with('%')) &&
         operation.type.kind == Type::Kind::Integer && !isPositive(operation.operands[1]);
}

} // namespace

Harmless::Harmless(const std::deque<Function> &functions, const Uniformity &uniformity) {
  const auto isHarmful = [&](const Statement &statement) {
    // Such a loop may never end on a bystander's values, and such a branch may gain an assertion.
    if (uniformity.diverges(statement) &&
        (isLoop(statement) || uniformity.collectives().occurIn(statement.body)))
      return true;
    return llvm::any_of(std::array{&statement.value, &statement.step}, [&](const auto *part) {
      return *part && !expression(**part, [](const Variable &) { return true; });
    });
  };
  for (size_t known = SIZE_MAX; known != functions_.size();) {
    known = functions_.size();
    for (const Function &each : functions)
      if (!anyStatement(each.body, isHarmful))
        functions_.insert(&each);
  }
}

bool Harmless::operation(const Expression &expression) const {
  switch (expression.kind) {
    using enum Expression::Kind;
  case Variable:
    return expression.variable->space == Space::Private ||
           expression.variable->space == Space::Constant;
  case Binary:
    return !mayDivideByZero(expression);
  case Index:
    return isArray(expression.operands[0].type) && isConstant(expression.operands[1]);
  case Call:
    return function(*expression.function);
  case Intrinsic:
    if (const Collective *collective = findCollective(expression))
      return collective->bystander == Collective::Bystander::AsItIs;
    return !expression.operands.empty() && expression.type.kind != Type::Kind::Void &&
           llvm::none_of(expression.operands, [](auto &each) { return isPointer(each.type); });
  default:
    return !isWrite(expression) && expression.kind != Dereference;
  }
}

bool Harmless::address(const Expression &place) const {
  return llvm::all_of(place.operands, [&](const Expression &operand) {
    const bool isWhole = &operand == place.operands.data() && !isPointer(operand.type);
    return isWhole && isPlace(operand) ? address(operand) : expression(operand);
  });
}

bool Harmless::expression(const Expression &root, MayWrite mayWrite) const {
  if (root.kind == Expression::Kind::AddressOf ||
      (root.kind == Expression::Kind::Cast && isArray(root.operands[0].type)))
    return address(root.operands[0]);
  const Variable *written = isWrite(root) ? variableAt(root.operands[0]) : nullptr;
  const bool isAllowed =
      written ? written->space == Space::Private && mayWrite(*written) && !mayDivideByZero(root)
              : operation(root);
  return isAllowed &&
         llvm::all_of(root.operands, [&](auto &each) { return expression(each, mayWrite); });
}

bool Harmless::expression(const Expression &root) const {
  return expression(root, [](const Variable &) { return false; });
}

bool Harmless::head(const Statement &loop) const {
  const auto isOwn = [&](const Variable &variable) {
    return llvm::any_of(loop.start, [&](auto &each) { return each.variable == &variable; });
  };
  const auto isHarmless = [&](const std::optional<Expression> &part) {
    return part && expression(*part, isOwn);
  };
  return isHarmless(loop.value) && isHarmless(loop.step) &&
         llvm::all_of(loop.start,
                      [&](auto &each) { return each.variable && isHarmless(each.value); });
}

} // namespace opencuda::migrate::opencl
