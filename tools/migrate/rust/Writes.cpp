// Assignments, ++ and --, which have no value in Rust.
#include "tools/migrate/rust/Expressions.h"

#include "tools/migrate/rust/Simplify.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::rust {

using namespace device;
using Kind = Expression::Kind;

namespace {

/// `x += 1` for `++x`.
Expression asAssignment(Expression write) {
  if (write.kind == Kind::Assign)
    return write;
  Expression &place = write.operands[0];
  Expression one = makeInteger(1);
  if (!isPointer(place.type))
    one = converted(one, place.type);
  return makeAssign(std::move(place), std::move(one), write.text.substr(1) + "=");
}

} // namespace

std::string Expressions::simpleWrite(Expression write) {
  write = asAssignment(std::move(write));
  const Expression &target = write.operands[0];
  Expression &source = write.operands[1];
  const Type &narrow = target.type;
  const std::string symbol = write.text.substr(0, write.text.size() - 1);
  const bool isShift = precedenceOf(symbol) == Precedence::Shift;
  const bool isBitwise = llvm::is_contained({"&", "|", "^"}, symbol);
  // These give the same low bits in any wider type.
  if (isInteger(narrow) && isInteger(source.type) &&
      (isBitwise || llvm::is_contained({"+", "-", "*"}, symbol)))
    source = converted(std::move(source), narrow);
  if (isBitwise && source.kind == Kind::Cast && isSameType(source.operands[0].type, narrow))
    source = Expression(source.operands[0]);

  const bool hasOperator = (isShift ? narrow.bits >= 32 : isSameType(narrow, source.type)) &&
                           wrappingMethod(symbol, target, source).empty();
  if (!symbol.empty() && (!hasOperator || isVolatileAccess(target))) {
    const Type wide = isPointer(narrow) || (isShift && narrow.bits >= 32) ? narrow
                      : isShift                                           ? integerType()
                                                                          : source.type;
    source = converted(makeBinary(symbol, converted(target, wide), source), narrow);
    write.text = "=";
  }
  if (isVolatileAccess(target))
    return method(address(target, false), "write_volatile(" + coerced(source).text + ")").text;
  const std::string left = isPlace(target) ? place(target).text : value(target).text;
  return left + " " + write.text + " " + coerced(source).text;
}

std::pair<std::vector<std::string>, std::string>
Expressions::writeInSteps(const Expression &original, bool isUsed) {
  Expression write = original;
  Expression &target = write.operands[0];
  std::vector<std::string> statements;
  const Variable slot{.type = pointerTo(target.type)};
  if (!target.variable &&
      (!isStable(target) || llvm::any_of(llvm::drop_begin(write.operands), hasSideEffects))) {
    const std::string pointer = address(target, false).text, name = freshName("place");
    statements.push_back("let " + (locals[&slot] = name) + " = " + pointer);
    target = makeDereference(makeVariable(slot));
  }
  std::string result = isUsed ? value(target).text : "";
  if (isUsed && write.kind == Kind::Postfix) {
    const std::string old = freshName("old");
    statements.push_back("let " + old + " = " + std::exchange(result, old));
  }
  statements.push_back(simpleWrite(write));
  locals.erase(&slot);
  return {statements, result};
}

std::vector<std::string> Expressions::effects(const Expression &expression) {
  const auto &operands = expression.operands;
  if (!hasSideEffects(expression))
    return {};
  if (isWrite(expression)) {
    const bool isReadAgain =
        expression.text != "=" && llvm::any_of(operands[0].operands, [](auto &each) {
          return anyExpression(each, [](const Expression &part) {
            return isWrite(part) || part.kind == Kind::Call ||
                   (part.kind == Kind::Intrinsic && hasSideEffects(part));
          });
        });
    if (isReadAgain)
      return writeInSteps(expression, false).first;
    return {simpleWrite(expression)};
  }
  if (expression.kind == Kind::Cast)
    return effects(operands[0]);
  if (expression.kind == Kind::Binary && expression.text == ",") {
    std::vector<std::string> both = effects(operands[0]);
    llvm::append_range(both, effects(operands[1]));
    return both;
  }
  const bool isCall = expression.kind == Kind::Call || expression.kind == Kind::Intrinsic;
  return {(isCall || isVoid(expression.type) ? "" : "_ = ") + value(expression).text};
}

} // namespace opencuda::migrate::rust
