// Making the expressions and statements of the device tree.
#pragma once

#include "tools/migrate/model/DeviceTypes.h"

namespace opencuda::migrate::device {

/// Moves the operands in, where a braced list would copy them.
template <class... Operands>
Expression makeExpression(Expression::Kind kind, Type type, std::string text,
                          Operands... operands) {
  Expression made{.kind = kind, .type = std::move(type), .text = std::move(text)};
  (made.operands.push_back(std::move(operands)), ...);
  if (!made.operands.empty())
    made.place = made.operands.front().place;
  return made;
}

inline Expression makeInteger(int64_t value, Type type = integerType()) {
  std::string text = type.isSigned ? std::to_string(value) : std::to_string(uint64_t(value));
  return {.type = std::move(type), .text = std::move(text), .integer = value};
}

inline Expression makeBool(bool value) {
  return {.type = boolType(), .text = value ? "true" : "false", .integer = value};
}

inline Expression makeVariable(const Variable &variable) {
  return {.kind = Expression::Kind::Variable, .type = variable.type, .variable = &variable};
}

/// "threadIdx.x", "warpSize"
inline Expression makeBuiltin(std::string name) {
  Type type = integerType(32, name == "warpSize");
  return makeExpression(Expression::Kind::Builtin, std::move(type), std::move(name));
}

/// The value itself if it has that type.
inline Expression makeCast(Expression value, const Type &type, bool isImplicit = true) {
  if (isSameType(value.type, type))
    return value;
  Expression cast = makeExpression(Expression::Kind::Cast, unqualified(type), "", std::move(value));
  cast.isImplicit = isImplicit;
  return cast;
}

inline bool isComparison(std::string_view symbol) {
  return symbol == "==" || symbol == "!=" || symbol == "<" || symbol == "<=" || symbol == ">" ||
         symbol == ">=";
}

inline Expression makeNot(Expression condition) {
  return makeExpression(Expression::Kind::Unary, boolType(), "!", std::move(condition));
}

/// Converts neither side. It has the left one's type, but for comparisons and the comma.
inline Expression makeBinary(std::string symbol, Expression left, Expression right) {
  Type type = isComparison(symbol) ? boolType() : symbol == "," ? right.type : left.type;
  return makeExpression(Expression::Kind::Binary, unqualified(std::move(type)), std::move(symbol),
                        std::move(left), std::move(right));
}

inline Expression makeAssign(Expression place, Expression value, std::string symbol = "=") {
  Type type = unqualified(place.type);
  return makeExpression(Expression::Kind::Assign, std::move(type), std::move(symbol),
                        std::move(place), std::move(value));
}

inline Expression makeConditional(Expression condition, Expression ifTrue, Expression ifFalse) {
  Type type = unqualified(ifTrue.type);
  return makeExpression(Expression::Kind::Conditional, std::move(type), "", std::move(condition),
                        std::move(ifTrue), std::move(ifFalse));
}

inline Expression makeIndex(Expression base, Expression index) {
  Type type = base.type.element();
  return makeExpression(Expression::Kind::Index, std::move(type), "", std::move(base),
                        std::move(index));
}

/// `*&x` is x.
inline Expression makeDereference(Expression pointer) {
  if (pointer.kind == Expression::Kind::AddressOf)
    return std::move(pointer.operands.front());
  Type type = pointer.type.element();
  return makeExpression(Expression::Kind::Dereference, std::move(type), "", std::move(pointer));
}

/// `&*p` is p.
inline Expression makeAddressOf(Expression place) {
  if (place.kind == Expression::Kind::Dereference)
    return std::move(place.operands.front());
  Type type = pointerTo(place.type);
  return makeExpression(Expression::Kind::AddressOf, std::move(type), "", std::move(place));
}

/// Of a Record that has the field, or of a Vector.
inline Expression makeMember(Expression object, std::string field) {
  Type type =
      object.type.record ? findField(*object.type.record, field)->type : object.type.element();
  return makeExpression(Expression::Kind::Member, std::move(type), std::move(field),
                        std::move(object));
}

inline Expression makeCall(const Function &function, std::vector<Expression> arguments) {
  return {.kind = Expression::Kind::Call,
          .type = function.result,
          .operands = std::move(arguments),
          .function = &function};
}

inline Expression makeIntrinsic(std::string name, Type result, std::vector<Expression> arguments) {
  return {.kind = Expression::Kind::Intrinsic,
          .type = std::move(result),
          .text = std::move(name),
          .operands = std::move(arguments)};
}

inline Statement makeStatement(Statement::Kind kind, std::optional<Expression> value = {}) {
  const Span place = value ? value->place : Span();
  return {.kind = kind, .value = std::move(value), .place = place};
}

inline Statement makeEvaluate(Expression value) {
  return makeStatement(Statement::Kind::Evaluate, std::move(value));
}

inline Statement makeDeclare(const Variable &variable, std::optional<Expression> value = {}) {
  Statement made = makeStatement(Statement::Kind::Declare, std::move(value));
  made.variable = &variable;
  return made;
}

inline Statement makeIf(Expression condition, std::vector<Statement> body,
                        std::vector<Statement> otherwise = {}) {
  Statement made = makeStatement(Statement::Kind::If, std::move(condition));
  made.body = std::move(body);
  made.otherwise = std::move(otherwise);
  return made;
}

} // namespace opencuda::migrate::device
