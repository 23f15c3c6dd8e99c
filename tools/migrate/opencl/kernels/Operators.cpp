// The operators of ExpressionPrinter, and which of their conversions need no cast.
#include "tools/migrate/opencl/kernels/Expressions.h"

#include "tools/migrate/model/DeviceBuild.h"
#include "tools/migrate/opencl/kernels/Literals.h"
#include "tools/migrate/opencl/kernels/WorkItems.h"

namespace opencuda::migrate::opencl {
namespace {

using device::Expression;
using device::Precedence;
using device::Type;
using Kind = Expression::Kind;

Type promote(const Type &type) {
  return isArithmetic(type) && type.bits < 32 ? device::integerType() : type;
}

/// C's usual arithmetic conversions.
Type commonType(const Type &one, const Type &other) {
  return std::max(promote(one), promote(other), [](const Type &left, const Type &right) {
    return std::tuple(left.kind, left.bits, !left.isSigned) <
           std::tuple(right.kind, right.bits, !right.isSigned);
  });
}

bool isUnsignedInt(const Type &type) { return isSameType(type, device::unsignedType()); }

/// The count of `x >> (32 - n)` reaches the width. A GPU then shifts everything out, where OpenCL
/// takes the count modulo the width.
bool mayShiftEverythingOut(const Expression &shift) {
  const Expression &count = beforeConversion(shift.operands[1]);
  const bool isDifference = count.kind == Kind::Binary && count.text == "-";
  if (isDifference && integerValueOf(count.operands[1]) > 0)
    return false;
  return shift.type.bits == 32 && integerValueOf(isDifference ? count.operands[0] : count) >= 32;
}

/// `(1 << n) - 1`, which on a GPU has all its bits set when n is 32.
bool isMaskOfVariableWidth(const Expression &operation) {
  const Expression &power = beforeConversion(operation.operands[0]);
  return operation.text == "-" && integerValueOf(operation.operands[1]) == 1 &&
         power.kind == Kind::Binary && power.text == "<<" && operation.type.bits == 32 &&
         integerValueOf(power.operands[0]) == 1 && !integerValueOf(power.operands[1]);
}

/// Where compilers warn that the precedence is easy to misread.
bool isConfusing(Precedence outer, Precedence inner) {
  using enum Precedence;
  if (inner == outer || inner >= Prefix)
    return false;
  return (outer == Or && inner == And) || (outer == Shift && inner == Sum) ||
         (outer >= BitOr && outer <= BitAnd) || (outer == Equality && inner == Order);
}

} // namespace

ExpressionPrinter::Code ExpressionPrinter::join(const Code &left, const std::string &symbol,
                                                const Code &right) {
  const Precedence own = device::precedenceOf(symbol);
  const auto side = [&](const Code &code, Precedence least) {
    return code.operand(isConfusing(own, code.precedence) ? Precedence::Prefix : least);
  };
  return {side(left, own) + " " + symbol + " " + side(right, Precedence(int(own) + 1)), own};
}

/// What an operation needs of its operands, if `need` is what is needed of it.
ExpressionPrinter::Need ExpressionPrinter::needOfOperands(const Expression &operation, Need need) {
  const Type &type = operation.operands[0].type;
  // A size_t among the operands does not change these types.
  if (type.kind == Type::Kind::Float || isSameType(type, device::unsignedType(64)))
    return Need::Value;
  if (!isUnsignedInt(type))
    return Need::Type;
  if (device::isComparison(operation.text) || (need >= Need::Value && neverWraps(operation)))
    return Need::Value;
  const bool passesOn = need == Need::LowBits ? keepsLowBits(operation)
                                              : need == Need::Index && isPlainIndex(operation);
  return passesOn ? need : Need::Type;
}

/// Two operands that the tree has converted to one type.
std::pair<ExpressionPrinter::Code, ExpressionPrinter::Code>
ExpressionPrinter::balanced(const Expression &left, const Expression &right, Need need) {
  const Expression &bareLeft = beforeConversion(left), &bareRight = beforeConversion(right);
  if (isPointer(left.type) || isSameType(commonType(bareLeft.type, bareRight.type), left.type))
    return {print(bareLeft, need), print(bareRight, need)};
  return {print(left), print(right)};
}

ExpressionPrinter::Code ExpressionPrinter::unary(const Expression &expression, Need need) {
  const Expression &operand = expression.operands[0];
  const Code code = expression.text == "!" ? tested(operand)
                                           : print(beforePromotion(operand),
                                                   need == Need::LowBits ? need : Need::Type);
  const bool wouldMerge = expression.text != "!" && code.text.starts_with(expression.text.back());
  return {expression.text + (wouldMerge ? "(" + code.text + ")" : code.operand(Precedence::Prefix)),
          Precedence::Prefix};
}

ExpressionPrinter::Code ExpressionPrinter::binary(const Expression &expression, Need need) {
  const Expression &left = expression.operands[0], &right = expression.operands[1];
  const std::string &symbol = expression.text;
  if (symbol == ",")
    return {effect(left) + ", " + print(right, need).argument(), Precedence::Comma};
  if (symbol == "&&" || symbol == "||")
    return join(tested(left), symbol, tested(right));
  if (isPointer(expression.type)) {
    const auto side = [&](const Expression &each) {
      return isPointer(each.type) ? converted(each) : offset(each);
    };
    return join(side(left), symbol, side(right));
  }
  if (mayCompareTwoSpaces(expression) && scope_.spacesOf(left) != scope_.spacesOf(right))
    return compareAcrossSpaces(expression);
  if (isMaskOfVariableWidth(expression)) {
    const Code count = print(beforePromotion(beforeConversion(left).operands[1]), Need::LowBits);
    const Code mask = join(join({"1UL"}, "<<", count), "-", {"1"});
    return need == Need::LowBits ? mask : castTo(expression.type, {}, mask);
  }
  const Need inner = needOfOperands(expression, need);
  // One cast for the whole reads better than one for each call.
  if (inner == Need::Type && isUnsignedInt(expression.type) && keepsLowBits(expression) &&
      countWorkItemCalls(expression) > 1)
    return castTo(expression.type, {}, binary(expression, Need::LowBits));
  if (device::precedenceOf(symbol) == Precedence::Shift)
    return shift(expression, inner);
  const auto [leftCode, rightCode] = balanced(left, right, inner);
  return join(leftCode, symbol, rightCode);
}

ExpressionPrinter::Code ExpressionPrinter::compareAcrossSpaces(const Expression &expression) {
  const Expression &left = expression.operands[0], &right = expression.operands[1];
  const Spaces spaces = scope_.spacesOf(left);
  if (spaces.front() == scope_.spacesOf(right).front())
    return join(converted(left), expression.text, castTo(left.type, spaces, converted(right)));
  // They are equal only if both are null.
  Code differ = join(converted(left), "||", converted(right));
  return expression.text == "!=" ? differ : Code{"!(" + differ.text + ")", Precedence::Prefix};
}

ExpressionPrinter::Code ExpressionPrinter::shift(const Expression &expression, Need need) {
  const Expression &left = beforePromotion(expression.operands[0]);
  const Code count = print(beforePromotion(expression.operands[1]), Need::LowBits);
  if (!mayShiftEverythingOut(expression))
    return join(print(left, need), expression.text, count);
  const Type wide = device::integerType(64, expression.type.isSigned);
  return castTo(expression.type, {},
                join(castTo(wide, {}, print(left, Need::Value)), expression.text, count));
}

ExpressionPrinter::Code ExpressionPrinter::assignment(const Expression &expression) {
  const Expression &place = expression.operands[0], &right = expression.operands[1];
  const auto rightSide = [&] {
    if (expression.text == "=")
      return converted(right);
    if (isPointer(place.type))
      return offset(right);
    if (expression.text == "<<=" || expression.text == ">>=")
      return print(beforePromotion(right), Need::LowBits);
    const Expression &bare = beforeConversion(right);
    if (!isSameType(commonType(place.type, bare.type), right.type))
      return print(right);
    if (right.type.kind == Type::Kind::Float)
      return print(bare, Need::Value);
    if (!keepsLowBits(expression) || place.type.kind != Type::Kind::Integer)
      return print(bare);
    return print(bare, place.type.bits <= 32 ? Need::LowBits : Need::Value);
  };
  return {print(place).text + " " + expression.text + " " + rightSide().argument(),
          Precedence::Assign};
}

ExpressionPrinter::Code ExpressionPrinter::conditional(const Expression &expression, Need need) {
  const bool passesOn = need == Need::LowBits && isUnsignedInt(expression.type);
  const auto [ifTrue, ifFalse] =
      balanced(expression.operands[1], expression.operands[2], passesOn ? need : Need::Type);
  return {tested(expression.operands[0]).operand(Precedence::Or) + " ? " +
              ifTrue.operand(Precedence::Or) + " : " + ifFalse.operand(Precedence::Conditional),
          Precedence::Conditional};
}

ExpressionPrinter::Code ExpressionPrinter::cast(const Expression &expression) {
  const Expression &from = expression.operands[0];
  const Type &type = expression.type;
  if (type.kind == Type::Kind::Void && from.kind == Kind::Intrinsic)
    return {effect(from), Precedence::Conditional};
  if (const std::optional<Expression> literal = foldCast(expression))
    return {spellLiteral(*literal)};
  if (isPointer(type) ? &beforeConversion(expression) != &expression : isSameType(type, from.type))
    return print(from, Need::Overload);
  const bool truncates = type.kind == Type::Kind::Integer && type.bits <= 32;
  return castTo(type, scope_.spacesOf(expression),
                print(beforePromotion(from), truncates ? Need::LowBits : Need::Value));
}

} // namespace opencuda::migrate::opencl
