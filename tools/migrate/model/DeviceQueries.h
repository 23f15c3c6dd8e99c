// Walking the device tree, and what its printers ask of it.
#pragma once

#include "tools/migrate/model/DeviceTypes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSwitch.h>

namespace opencuda::migrate::device {

template <class T, class Node>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Node>;

/// Visits a statement or a list of them, each before those that it holds.
template <class Root, class Visit> void forEachStatement(Root &root, Visit &&visit) {
  if constexpr (MaybeConst<Root, Statement>) {
    visit(root);
    for (auto *list : {&root.start, &root.body, &root.otherwise})
      forEachStatement(*list, visit);
  } else {
    for (auto &statement : root)
      forEachStatement(statement, visit);
  }
}

/// Visits the expressions of an expression, a statement or a list of statements, each after its
/// operands, so that a visitor may replace it.
template <class Root, class Visit> void forEachExpression(Root &root, Visit &&visit) {
  if constexpr (MaybeConst<Root, Expression>) {
    for (auto &operand : root.operands)
      forEachExpression(operand, visit);
    visit(root);
  } else {
    forEachStatement(root, [&](auto &statement) {
      for (auto *part : {&statement.value, &statement.step})
        if (*part)
          forEachExpression(**part, visit);
    });
  }
}

template <class Root, class Test> bool anyExpression(const Root &root, Test &&test) {
  bool found = false;
  forEachExpression(root, [&](const Expression &each) { found = found || test(each); });
  return found;
}

template <class Root, class Test> bool anyStatement(const Root &root, Test &&test) {
  bool found = false;
  forEachStatement(root, [&](const Statement &each) { found = found || test(each); });
  return found;
}

inline bool isLoop(const Statement &statement) {
  using enum Statement::Kind;
  return statement.kind == For || statement.kind == While || statement.kind == DoWhile;
}

inline const Expression &withoutCasts(const Expression &expression) {
  const Expression *core = &expression;
  while (core->kind == Expression::Kind::Cast)
    core = core->operands.data();
  return *core;
}

/// Whether it is one, or has one among its elements or fields.
inline bool holdsPointer(const Type &type) {
  if (type.record)
    return llvm::any_of(type.record->fields, [](auto &field) { return holdsPointer(field.type); });
  return isPointer(type) || (!type.inner.empty() && holdsPointer(type.element()));
}

/// An assignment, ++ or --, whose first operand is what it changes.
inline bool isWrite(const Expression &expression) {
  using enum Expression::Kind;
  return expression.kind == Assign || expression.kind == Prefix || expression.kind == Postfix;
}

/// Whether it has an address.
inline bool isPlace(const Expression &expression) {
  using enum Expression::Kind;
  if (expression.kind == Member || expression.kind == Index)
    return isPointer(expression.operands[0].type) || isPlace(expression.operands[0]);
  return expression.kind == Variable || expression.kind == Dereference;
}

/// The variable that a place is part of; null if a pointer leads there.
inline const Variable *variableAt(const Expression &place) {
  using enum Expression::Kind;
  if (place.kind == Member || (place.kind == Index && isArray(place.operands[0].type)))
    return variableAt(place.operands[0]);
  return place.variable;
}

/// Whether evaluating it twice, or never, may differ from once. A Call always counts, and so does
/// an Intrinsic that takes a pointer, returns nothing, reads a clock or talks to other threads.
inline bool hasSideEffects(const Expression &root) {
  return anyExpression(root, [](const Expression &each) {
    using enum Expression::Kind;
    if (each.kind != Intrinsic)
      return isWrite(each) || each.kind == Call || each.kind == Unsupported ||
             (each.type.isVolatile && isPlace(each));
    const llvm::StringRef name = each.text;
    return each.type.kind == Type::Kind::Void || each.operands.empty() || name.contains("sync") ||
           name.starts_with("__shfl") || name == "__any" || name == "__all" || name == "__ballot" ||
           llvm::any_of(each.operands, [](const Expression &e) { return !isArithmetic(e.type); });
  });
}

/// `root` and all that it leads to, each once, and after those that it calls unless they recurse.
inline std::vector<const Function *> reachableFrom(const Function &root) {
  std::vector<const Function *> order;
  llvm::SetVector<const Function *> seen;
  const auto visit = [&](const auto &self, const Function &function) -> void {
    if (!seen.insert(&function))
      return;
    forEachExpression(function.body, [&](const Expression &each) {
      if (each.function)
        self(self, *each.function);
    });
    order.push_back(&function);
  };
  visit(visit, root);
  return order;
}

/// C's, from the loosest to the tightest.
enum class Precedence {
  Comma,
  Assign,
  Conditional,
  Or,
  And,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Order,
  Shift,
  Sum,
  Product,
  Prefix,
  Postfix,
};

/// Of a Binary's operator.
inline Precedence precedenceOf(llvm::StringRef symbol) {
  return llvm::StringSwitch<Precedence>(symbol)
      .Case(",", Precedence::Comma)
      .Case("||", Precedence::Or)
      .Case("&&", Precedence::And)
      .Case("|", Precedence::BitOr)
      .Case("^", Precedence::BitXor)
      .Case("&", Precedence::BitAnd)
      .Cases({"==", "!="}, Precedence::Equality)
      .Cases({"<", "<=", ">", ">="}, Precedence::Order)
      .Cases({"<<", ">>"}, Precedence::Shift)
      .Cases({"+", "-"}, Precedence::Sum)
      .Default(Precedence::Product);
}

/// As C would write it, with every Cast spelt and no parentheses of its own.
inline Precedence precedenceOf(const Expression &expression) {
  switch (expression.kind) {
  case Expression::Kind::Binary:
    return precedenceOf(expression.text);
  case Expression::Kind::Assign:
    return Precedence::Assign;
  case Expression::Kind::Conditional:
    return Precedence::Conditional;
  case Expression::Kind::Unary:
  case Expression::Kind::Prefix:
  case Expression::Kind::Cast:
  case Expression::Kind::Dereference:
  case Expression::Kind::AddressOf:
    return Precedence::Prefix;
  case Expression::Kind::Literal:
    return expression.text.starts_with('-') ? Precedence::Prefix : Precedence::Postfix;
  default:
    return Precedence::Postfix;
  }
}

} // namespace opencuda::migrate::device
