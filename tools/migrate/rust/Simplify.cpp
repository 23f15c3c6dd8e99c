#include "tools/migrate/rust/Simplify.h"

#include "tools/migrate/rust/Names.h"
#include "tools/migrate/rust/Prepare.h"

#include <llvm/ADT/APSInt.h>

#include <cmath>

namespace opencuda::migrate::rust {
namespace {

using namespace device;
using llvm::StringRef;
using Kind = Expression::Kind;

bool isBool(const Type &type) { return type.kind == Type::Kind::Bool; }
bool isFloat(const Type &type) { return type.kind == Type::Kind::Float; }

llvm::APSInt valueOf(const Expression &literal) {
  return literal.type.isSigned ? llvm::APSInt::get(literal.integer)
                               : llvm::APSInt::getUnsigned(literal.integer);
}

bool fits(const Expression &literal, const Type &type) {
  llvm::APSInt narrowed = valueOf(literal).extOrTrunc(type.bits);
  narrowed.setIsSigned(type.isSigned);
  return llvm::APSInt::isSameValue(valueOf(literal), narrowed);
}

/// Whether the literal's text, read as a `type`, is what converting it gives.
bool keepsItsValue(const Expression &literal, const Type &type) {
  if (isInteger(literal.type))
    return isInteger(type) ? fits(literal, type) : isFloat(type);
  if (!isFloat(literal.type) || !isFloat(type))
    return false;
  const char *text = literal.text.c_str();
  if (type.bits == 64)
    return std::strtod(text, nullptr) == literal.real;
  const float narrow = std::strtof(text, nullptr);
  return narrow == float(literal.real) && std::isinf(narrow) == std::isinf(literal.real);
}

std::optional<Expression> convertedLiteral(Expression literal, const Type &type) {
  if (isBool(type) && !isFloat(literal.type) && literal.type.kind != Type::Kind::Half)
    return makeBool(literal.integer != 0);
  if (isPointer(type) && (isPointer(literal.type) || isLiteral(literal, 0)))
    return zeroOf(type);
  if (isBool(literal.type) && isInteger(type))
    return makeInteger(literal.integer, type);
  if (!keepsItsValue(literal, type))
    return std::nullopt;
  if (isInteger(literal.type) && isFloat(type)) {
    literal.text = makeInteger(literal.integer, literal.type).text + ".0";
    literal.real = std::strtod(literal.text.c_str(), nullptr);
  }
  literal.type = type;
  return literal;
}

/// The operand of a cast that loses no value of an integer or a bool.
const Expression *beforeWidening(const Expression &cast) {
  if (cast.kind != Kind::Cast || !isInteger(cast.type))
    return nullptr;
  const Type &from = cast.operands[0].type;
  const bool widens = isBool(from) || (isInteger(from) && from.bits < cast.type.bits &&
                                       (cast.type.isSigned || !from.isSigned));
  return widens ? &cast.operands[0] : nullptr;
}

Expression asCondition(Expression value) {
  if (value.kind == Kind::String)
    return makeBool(true);
  if (beforeWidening(value) ||
      (value.kind == Kind::Cast && isInteger(value.type) && isInteger(value.operands[0].type) &&
       value.operands[0].type.bits <= value.type.bits))
    return converted(std::move(value.operands[0]), boolType());
  const auto wasBool = [](const Expression &each) {
    return beforeWidening(each) && isBool(each.operands[0].type);
  };
  if (value.kind == Kind::Binary && llvm::is_contained({"&", "|", "^"}, value.text) &&
      llvm::all_of(value.operands, wasBool))
    return makeBinary(value.text, value.operands[0].operands[0], value.operands[1].operands[0]);
  Expression zero = zeroOf(value.type);
  return makeBinary("!=", std::move(value), std::move(zero));
}

Expression convertedPointer(Expression value, const Type &type) {
  // `&raw const x` needs no cast, and no `let mut`.
  if ((value.kind == Kind::AddressOf || isDecay(value)) && isConstant(type.element())) {
    value.type.inner[0].isConst = true;
    if (isSameInRust(value.type, type))
      return value;
  }
  if (value.kind == Kind::Cast && isPointer(value.operands[0].type))
    return converted(std::move(value.operands[0]), type);
  return makeExpression(Kind::Cast, type, "", std::move(value));
}

Expression simplifiedComparison(Expression comparison) {
  Expression &left = comparison.operands[0], &right = comparison.operands[1];
  const StringRef symbol = comparison.text;
  if (isLiteral(left) && isLiteral(right) && isInteger(left.type)) {
    const int order = llvm::APSInt::compareValues(valueOf(left), valueOf(right));
    return makeBool(symbol == "!=" ? order != 0 : symbol.contains("<=>"[order + 1]));
  }
  const Expression *narrow = beforeWidening(left), *other = beforeWidening(right);
  if (narrow && other && isSameType(narrow->type, other->type))
    return makeBinary(comparison.text, *narrow, *other);
  if (narrow && isLiteral(right) && isInteger(narrow->type) && fits(right, narrow->type))
    return makeBinary(comparison.text, *narrow, converted(right, narrow->type));
  if (narrow && isBool(narrow->type) && isLiteral(right, 0) && (symbol == "==" || symbol == "!="))
    return symbol == "==" ? negated(*narrow) : *narrow;
  if (isPointer(left.type)) {
    const Type common = isConstant(left.type.element()) ? left.type : right.type;
    left = converted(std::move(left), common);
    right = converted(std::move(right), common);
  }
  return comparison;
}

} // namespace

bool isInteger(const Type &type) { return type.kind == Type::Kind::Integer; }
bool isLiteral(const Expression &expression) { return expression.kind == Kind::Literal; }

bool isLiteral(const Expression &expression, int64_t value) {
  return isLiteral(expression) && (isInteger(expression.type) || isBool(expression.type)) &&
         expression.integer == value;
}

bool isDecay(const Expression &expression) {
  return expression.kind == Kind::Cast && isArray(expression.operands[0].type);
}

bool isVoid(const Type &type) { return type.kind == Type::Kind::Void; }

bool isVolatileAccess(const Expression &place) {
  const Variable *variable = variableAt(place);
  return place.type.isVolatile && isPlace(place) &&
         !(variable && (variable->space == Space::Private || isShared(*variable)));
}

StringRef wrappingMethod(StringRef symbol, const Expression &left, const Expression &right) {
  const auto isLarge = [](const Expression &each) {
    return (isLiteral(each) || each.kind == Kind::Constant) && uint64_t(each.integer) > 0xfffff;
  };
  if (!isInteger(left.type) || left.type.isSigned || !(isLarge(left) || isLarge(right)))
    return {};
  return symbol == "*" ? "wrapping_mul" : symbol == "+" ? "wrapping_add" : "";
}

bool isCoercion(const Expression &expression) {
  return expression.kind == Kind::Cast && isPointer(expression.type) &&
         isPointer(expression.operands[0].type) && isConstant(expression.type.element()) &&
         isSameInRust(expression.type.element(), expression.operands[0].type.element());
}

bool isStable(const Expression &place) {
  unsigned loads = 0;
  forEachExpression(place, [&](const Expression &each) {
    loads += isScalar(each.type) && isPlace(each) && (&each == &place || !each.variable);
  });
  return loads <= 1 && !hasSideEffects(place);
}

bool isSameInRust(const Type &a, const Type &b) {
  if (!isSameType(a, b) || (isPointer(a) && isConstant(a.element()) != isConstant(b.element())))
    return false;
  return a.inner.empty() || isSameInRust(a.element(), b.element());
}

Expression zeroOf(const Type &type) {
  if (isBool(type))
    return makeBool(false);
  return {.type = unqualified(type), .text = isInteger(type) || isPointer(type) ? "0" : "0.0"};
}

Expression converted(Expression value, const Type &qualified) {
  const Type type = unqualified(qualified);
  if (isSameInRust(value.type, type) || (!isScalar(type) && type.kind != Type::Kind::Void))
    return value;
  if (value.kind == Kind::Unsupported) {
    value.type = type;
    return value;
  }
  if (isLiteral(value))
    if (std::optional<Expression> literal = convertedLiteral(value, type))
      return *literal;
  if (isBool(type))
    return isArray(value.type) ? makeBool(true) : asCondition(std::move(value));
  if (value.kind == Kind::Conditional &&
      llvm::all_of(llvm::drop_begin(value.operands), [&](const Expression &each) {
        return isLiteral(each) && keepsItsValue(each, type);
      }))
    return makeConditional(value.operands[0], converted(value.operands[1], type),
                           converted(value.operands[2], type));
  if (isPointer(type) && isArray(value.type)) {
    Type pointer = pointerTo(value.type.element());
    pointer.inner[0].isConst = isConstant(value.type);
    pointer.inner[0].isVolatile |= value.type.isVolatile;
    return converted(makeExpression(Kind::Cast, pointer, "", std::move(value)), type);
  }
  if (isPointer(type) && isPointer(value.type))
    return convertedPointer(std::move(value), type);
  // An integer on the way that keeps all the bits that are wanted changes nothing.
  if (value.kind == Kind::Cast && isInteger(type) && isInteger(value.type) &&
      (beforeWidening(value) ||
       (isInteger(value.operands[0].type) && value.type.bits >= type.bits)))
    return converted(std::move(value.operands[0]), type);
  if (const Expression *narrow = beforeWidening(value);
      narrow && isInteger(narrow->type) && isFloat(type))
    return converted(*narrow, type);
  if (isBool(value.type) && isArithmetic(type) && !isInteger(type))
    value = converted(std::move(value), unsignedType(8));
  return makeExpression(Kind::Cast, type, "", std::move(value));
}

Expression negated(Expression condition) {
  constexpr std::pair<StringRef, StringRef> opposites[] = {{"==", "!="}, {"<", ">="}, {">", "<="}};
  if (isLiteral(condition))
    return makeBool(condition.integer == 0);
  if (condition.kind == Kind::Unary && condition.text == "!")
    return std::move(condition.operands[0]);
  for (const auto &[one, other] : opposites)
    // NaN is neither less nor greater.
    if (condition.kind == Kind::Binary && (condition.text == one || condition.text == other) &&
        (one == "==" || isInteger(condition.operands[0].type))) {
      condition.text = condition.text == one ? other : one;
      return condition;
    }
  return makeNot(std::move(condition));
}

Expression simplifiedBinary(Expression binary) {
  if (isComparison(binary.text))
    return simplifiedComparison(std::move(binary));
  // Template arguments leave conditions such as `256 >= 512 && ...`.
  if (binary.text == "&&" || binary.text == "||") {
    if (isLiteral(binary.operands[0]))
      return std::move(binary.operands[isLiteral(binary.operands[0], binary.text == "&&")]);
    if (isLiteral(binary.operands[1], binary.text == "&&"))
      return std::move(binary.operands[0]);
  }
  return binary;
}

} // namespace opencuda::migrate::rust
