#include "driver/migrate/rust/Expressions.h"

#include "driver/migrate/mappings/Mappings.h"
#include "driver/migrate/rewrite/Pattern.h"
#include "driver/migrate/rust/Intrinsics.h"
#include "driver/migrate/rust/Layout.h"
#include "driver/migrate/rust/Literals.h"
#include "driver/migrate/rust/Prepare.h"
#include "driver/migrate/rust/Simplify.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::rust {
namespace {

using namespace device;
using llvm::StringRef;
using Kind = Expression::Kind;

Level levelOf(StringRef symbol) {
  constexpr std::pair<Precedence, Level> levels[] = {
      {Precedence::Or, Level::Or},         {Precedence::And, Level::And},
      {Precedence::BitOr, Level::BitOr},   {Precedence::BitXor, Level::BitXor},
      {Precedence::BitAnd, Level::BitAnd}, {Precedence::Shift, Level::Shift},
      {Precedence::Sum, Level::Sum},       {Precedence::Product, Level::Product}};
  for (const auto &[precedence, level] : levels)
    if (precedence == precedenceOf(symbol))
      return level;
  return Level::Comparison;
}

Code method(const Code &receiver, const llvm::Twine &call) {
  return {(receiver.at(Level::Postfix) + "." + call).str()};
}

Code castTo(const Code &value, StringRef type) {
  return {value.at(Level::Cast) + " as " + type.str(), Level::Cast, true};
}

Code block(llvm::ArrayRef<std::string> statements, StringRef value) {
  std::string text = "{ ";
  for (const std::string &statement : statements)
    text += statement + "; ";
  return {text + value.str() + (value.empty() ? "}" : " }"), Level::Loose};
}

bool isVoid(const Type &type) { return type.kind == Type::Kind::Void; }

/// No other thread sees a private variable.
bool isVolatileAccess(const Expression &place) {
  const Variable *variable = variableAt(place);
  return place.type.isVolatile && isPlace(place) &&
         !(variable && (variable->space == Space::Private || isShared(*variable)));
}

/// All arithmetic wraps, with overflow checks off. This is where it is plainly meant to, as in a
/// hash, and a method says so.
StringRef wrappingMethod(StringRef symbol, const Expression &left, const Expression &right) {
  const auto isLarge = [](const Expression &each) {
    return (isLiteral(each) || each.kind == Kind::Constant) && uint64_t(each.integer) > 0xfffff;
  };
  if (!isInteger(left.type) || left.type.isSigned || !(isLarge(left) || isLarge(right)))
    return {};
  return symbol == "*" ? "wrapping_mul" : symbol == "+" ? "wrapping_add" : "";
}

std::string builtin(StringRef name) {
  constexpr std::pair<StringRef, StringRef> functions[] = {{"threadIdx.", "thread::idx_"},
                                                           {"blockIdx.", "block::idx_"},
                                                           {"blockDim.", "block::dim_"},
                                                           {"gridDim.", "grid::dim_"}};
  for (const auto &[cuda, rust] : functions)
    if (name.consume_front(cuda))
      return (rust + name + "()").str();
  return "warp::SIZE";
}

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

bool isUntyped(const Expression &value) {
  const llvm::ArrayRef operands = value.operands;
  switch (value.kind) {
  case Kind::Literal:
    return value.type.kind != Type::Kind::Bool;
  case Kind::Unary:
    return isUntyped(operands[0]);
  case Kind::Binary:
    if (precedenceOf(value.text) == Precedence::Shift || value.text == ",")
      return isUntyped(operands[value.text == ","]);
    return !isComparison(value.text) && llvm::all_of(operands, isUntyped);
  case Kind::Conditional:
    return llvm::all_of(operands.drop_front(), isUntyped);
  case Kind::Aggregate:
    return isArray(value.type) && llvm::all_of(operands, isUntyped) &&
           isScalar(innermostElement(value.type));
  default:
    return false;
  }
}

std::string Expressions::freshName(StringRef wanted, const llvm::StringSet<> &alsoTaken) const {
  std::string name = identifier(wanted);
  for (unsigned count = 2; crate_.names.isReserved(name) || alsoTaken.contains(name) ||
                           llvm::is_contained(llvm::make_second_range(locals), name);
       ++count)
    name = (wanted + "_" + llvm::Twine(count)).str();
  return name;
}

Code Expressions::print(const Expression &expression, bool needsType) {
  const auto &operands = expression.operands;
  switch (expression.kind) {
  case Kind::Literal:
    return literalCode(expression, crate_.names, needsType);
  case Kind::String:
    return {"c" + quoted(expression.text) + ".as_ptr()"};
  case Kind::Constant:
    return {crate_.names.of(&crate_.names.constant(expression.text))};
  case Kind::Builtin:
    return {builtin(expression.text)};
  case Kind::Variable:
  case Kind::Member:
  case Kind::Index:
  case Kind::Dereference:
    return isVolatileAccess(expression) ? method(address(expression, true), "read_volatile()")
                                        : place(expression);
  case Kind::AddressOf:
    // The end of an array has an address, but Rust would not index it.
    if (operands[0].kind == Kind::Index && isArray(operands[0].operands[0].type))
      return moved(value(converted(operands[0].operands[0], expression.type)),
                   operands[0].operands[1]);
    return address(operands[0], isConstant(expression.type.element()));
  case Kind::Unary:
    return unary(expression, needsType);
  case Kind::Binary:
    return binary(expression, needsType);
  case Kind::Assign:
  case Kind::Prefix:
  case Kind::Postfix: {
    const auto [statements, result] = writeInSteps(expression, true);
    return block(statements, result);
  }
  case Kind::Conditional:
    return conditional(expression, needsType);
  case Kind::Cast:
    return cast(expression);
  case Kind::Call:
    return {crate_.names.of(expression.function) + "(" + arguments(operands) + ")"};
  case Kind::Intrinsic:
    return intrinsic(expression);
  case Kind::Aggregate:
    return aggregate(expression, needsType);
  case Kind::Unsupported:
    return untranslated(expression);
  }
  return {};
}

Code Expressions::coerced(const Expression &expression) {
  if (expression.kind == Kind::Cast && isPointer(expression.type) &&
      isPointer(expression.operands[0].type) && isConstant(expression.type.element()) &&
      isSameInRust(expression.type.element(), expression.operands[0].type.element()))
    return value(expression.operands[0]);
  return value(expression);
}

std::string Expressions::arguments(llvm::ArrayRef<Expression> values) {
  std::vector<std::string> texts;
  for (const Expression &each : values)
    texts.push_back(coerced(each).text);
  return llvm::join(texts, ", ");
}

Code Expressions::asType(const Expression &integer, StringRef wanted) {
  if (type(integer.type) == wanted ||
      (isLiteral(integer) && !integer.text.starts_with('\'') &&
       (integer.integer >= 0 || (integer.type.isSigned && wanted == "isize"))))
    return value(integer);
  if (integer.kind == Kind::Cast && isInteger(integer.operands[0].type) &&
      (integer.type.bits == 64 ||
       (integer.operands[0].type.bits < integer.type.bits && !integer.operands[0].type.isSigned)))
    return asType(integer.operands[0], wanted);
  return castTo(typed(integer), wanted);
}

Code Expressions::moved(const Code &pointer, const Expression &count, bool isBackwards) {
  if (isLiteral(count, 0))
    return pointer;
  if (!count.type.isSigned ||
      ((isLiteral(count) || count.kind == Kind::Constant) && count.integer > 0))
    return method(pointer, (isBackwards ? "sub(" : "add(") + asType(count, "usize").text + ")");
  const Code offset = asType(count, "isize");
  return method(pointer,
                "offset(" + (isBackwards ? "-" + offset.at(Level::Prefix) : offset.text) + ")");
}

Code Expressions::place(const Expression &place) {
  if (place.kind == Kind::Variable) {
    if (!crate_.names.has(place.variable))
      return {locals.lookup(place.variable)};
    return {crate_.names.of(place.variable) + (isShared(*place.variable) ? "()" : "")};
  }
  const Expression &whole = place.operands[0];
  if (isPointer(whole.type))
    return {"*" + address(place, isConstant(whole.type.element())).at(Level::Prefix),
            Level::Prefix};
  const Code outer = isPlace(whole) ? this->place(whole) : typed(whole);
  if (place.kind == Kind::Member)
    return method(outer, identifier(place.text));
  if (place.kind == Kind::Dereference)
    return outer;
  // A struct's last array of one element stands for a longer one.
  if (whole.type.length <= 1 && isPlace(whole) && !variableAt(whole) &&
      !isLiteral(place.operands[1], 0))
    return {"*" + value(makeAddressOf(place)).at(Level::Prefix), Level::Prefix};
  return {outer.at(Level::Postfix) + "[" + asType(place.operands[1], "usize").text + "]"};
}

Code Expressions::address(const Expression &of, bool isConst) {
  if (of.operands.empty() || !isPointer(of.operands[0].type))
    return {(isConst ? "&raw const " : "&raw mut ") + place(of).text, Level::Prefix};
  Code pointer = typed(of.operands[0]);
  if (of.kind == Kind::Index)
    pointer = moved(pointer, of.operands[1]);
  return pointer;
}

Code Expressions::unary(const Expression &unary, bool needsType) {
  const Expression &operand = unary.operands[0];
  if (unary.text == "-" && isInteger(unary.type) && !unary.type.isSigned)
    return method(typed(operand), "wrapping_neg()");
  return {(unary.text == "-" ? "-" : "!") + print(operand, needsType).at(Level::Prefix),
          Level::Prefix};
}

Code Expressions::binary(const Expression &binary, bool needsType) {
  const Expression &left = binary.operands[0], &right = binary.operands[1];
  const std::string &symbol = binary.text;
  if (symbol == ",")
    return block(effects(left), print(right, needsType).text);
  if (isPointer(binary.type))
    return moved(typed(left), right, symbol == "-");
  if (isPointer(left.type) && symbol == "-")
    return castTo(method(typed(left), "offset_from(" + value(right).text + ")"), type(binary.type));
  if (isPointer(left.type) && isLiteral(right) && precedenceOf(symbol) == Precedence::Equality) {
    const Code test = method(typed(left), "is_null()");
    return symbol == "==" ? test : Code{"!" + test.text, Level::Prefix};
  }
  if (const StringRef name = wrappingMethod(symbol, left, right); !name.empty())
    return method(typed(left), name + "(" + value(right).text + ")");

  const Level level = levelOf(symbol), tighter = Level(int(level) + 1);
  const bool isGuessed = level == Level::Comparison && isUntyped(left) && isUntyped(right);
  const Code first = print(left, needsType || isGuessed), second = value(right);
  // The source's parentheses stay where they help to read it.
  const auto least = [&](const Expression &operand, Level needed) {
    const bool isKept = operand.isParenthesised && operand.kind == Kind::Binary &&
                        !(isComparison(operand.text) && level < Level::Comparison);
    return isKept ? Level::Cast : needed;
  };
  const bool opensGenerics = first.endsInType && (symbol == "<" || symbol == "<<");
  const Level rightLeast = least(right, tighter);
  return {first.at(opensGenerics ? Level::Prefix
                                 : least(left, level == Level::Comparison ? tighter : level)) +
              " " + symbol + " " + second.at(rightLeast),
          level, second.endsInType && second.level >= rightLeast};
}

Code Expressions::conditional(const Expression &choice, bool needsType) {
  const auto branch = [&](const Expression &each, bool isTyped) {
    if (isVoid(choice.type))
      return block(effects(each), "");
    const Code inner = print(each, isTyped);
    return inner.text.starts_with('{') ? inner : block({}, inner.text);
  };
  const Expression &otherwise = choice.operands[2];
  const bool isChain = otherwise.kind == Kind::Conditional;
  const std::string condition = value(choice.operands[0]).at(Level::Or);
  const Code first = branch(choice.operands[1], needsType);
  const Code second = isChain ? value(otherwise) : branch(otherwise, false);
  return {"if " + condition + " " + first.text + " else " + second.text, Level::Loose};
}

Code Expressions::cast(const Expression &cast) {
  const Expression &operand = cast.operands[0];
  const Type &to = cast.type;
  if (isVoid(to))
    return block(effects(operand), "");
  if (isDecay(cast)) {
    const bool isConst = isConstant(to.element());
    const Code whole = address(operand, isConst);
    if (whole.level == Level::Postfix && isConst == isConstant(operand.type) &&
        !whole.text.starts_with('&'))
      return method(whole, "cast::<" + type(to.element()) + ">()");
    return castTo(whole, type(to));
  }
  if (isPointer(to) && isPointer(operand.type)) {
    const bool isConst = isConstant(to.element());
    if (isSameInRust(to.element(), operand.type.element()))
      return method(typed(operand), isConst ? "cast_const()" : "cast_mut()");
    if (isConst == isConstant(operand.type.element()))
      return method(typed(operand), "cast::<" + type(to.element()) + ">()");
  }
  if (isLiteral(operand, -1) && isInteger(to) && !to.isSigned)
    return {type(to) + "::MAX"};
  return castTo(typed(operand), type(to));
}

Code Expressions::zero(const Type &of) {
  return isScalar(of) ? value(zeroOf(of)) : aggregate({.kind = Kind::Aggregate, .type = of}, false);
}

Code Expressions::aggregate(const Expression &aggregate, bool needsType) {
  const Type &whole = aggregate.type;
  if (whole.record)
    return record(aggregate);
  if (whole.inner.empty())
    return {"()"};
  const auto &operands = aggregate.operands;
  const auto zeroPart = [&] {
    return (needsType && isScalar(whole.element()) ? typed(zeroOf(whole.element()))
                                                   : zero(whole.element()))
        .text;
  };
  const auto isZero = [](const Expression &each) {
    return isLiteral(each) && each.integer == 0 && each.real == 0 && !each.text.starts_with('-');
  };
  if (isArray(whole) && llvm::all_of(operands, isZero))
    return {"[" + zeroPart() + "; " + crate_.names.length(whole) + "]"};
  std::vector<std::string> parts;
  for (size_t index = 0; index < whole.length; ++index)
    parts.push_back(index >= operands.size()  ? zeroPart()
                    : index == 0 && needsType ? typed(operands[0]).text
                                              : value(operands[index]).text);
  const std::string list = llvm::join(parts, ", ");
  return {isArray(whole) ? "[" + list + "]" : type(whole) + "::new(" + list + ")"};
}

Code Expressions::record(const Expression &aggregate) {
  constexpr size_t mostZerosSpelt = 4;
  const Record &record = *aggregate.type.record;
  const std::string name = type(aggregate.type);
  if (aggregate.operands.empty() && (record.isUnion || record.fields.size() > mostZerosSpelt))
    return {"unsafe { zeroed::<" + name + ">() }", Level::Loose};
  std::vector<std::string> parts;
  for (const Layout::Member &member : layoutOf(record).members) {
    if (!member.field) {
      parts.push_back(member.name + ": [0; " + std::to_string(member.bytes) + "]");
      continue;
    }
    const size_t index = member.field - record.fields.data();
    const std::string field = identifier(member.field->name);
    const Code part = index < aggregate.operands.size() ? coerced(aggregate.operands[index])
                                                        : zero(member.field->type);
    parts.push_back(part.text == field ? field : field + ": " + part.text);
    if (record.isUnion)
      break;
  }
  return {name + " { " + llvm::join(parts, ", ") + " }", Level::Loose};
}

Code Expressions::intrinsic(const Expression &call) {
  std::vector<std::string> parts;
  if (call.text == "printf") {
    for (const Expression &each : call.operands)
      parts.push_back(parts.empty() && each.kind == Kind::String ? "c" + quoted(each.text)
                      : isSameType(each.type, integerType())     ? value(each).text
                                                                 : typed(each).text);
    return {"printf!(" + llvm::join(parts, ", ") + ")"};
  }
  const Intrinsic *row = findIntrinsic(call);
  if (!row)
    return untranslated(call);
  if (row->pattern.empty())
    return libraryCall(call, row->symbol);
  for (const auto &[index, each] : llvm::enumerate(call.operands)) {
    const StringRef after = StringRef(row->pattern).split("$" + std::to_string(index)).second;
    const bool isGeneric = index == 1 && row->pattern.starts_with("warp::");
    if (after.starts_with('.') || after.starts_with(" as"))
      parts.push_back(typed(each).at(after.starts_with('.') ? Level::Postfix : Level::Cast));
    else if (each.kind == Kind::AddressOf && row->pattern.starts_with("atomic::"))
      parts.push_back(address(each.operands[0], false).text);
    else
      parts.push_back((isGeneric ? typed(each) : coerced(each)).text);
  }
  return {fillPattern(row->pattern, parts)};
}

Code Expressions::libraryCall(const Expression &call, const std::string &symbol) {
  std::vector<std::string> parameters;
  for (const auto &[index, each] : llvm::enumerate(call.operands))
    parameters.push_back(std::string(1, "xyzw"[index]) + ": " + type(each.type));
  const bool isSafe = llvm::none_of(call.operands, [](auto &each) { return isPointer(each.type); });
  crate_.library[symbol] = (isSafe ? "pub safe fn " : "pub fn ") + symbol + "(" +
                           llvm::join(parameters, ", ") + ")" +
                           (isVoid(call.type) ? "" : " -> " + type(call.type)) + ";";
  return {"libdevice::" + symbol + "(" + arguments(call.operands) + ")"};
}

Code Expressions::untranslated(const Expression &expression) {
  crate_.notes.push_back({Note::Kind::Todo, expression.place, expression.text,
                          noCounterpart(expression.text, "Rust")});
  return {"untranslated!(" + quoted(expression.text) +
          (isVoid(expression.type) ? "" : ", " + type(expression.type)) + ")"};
}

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
