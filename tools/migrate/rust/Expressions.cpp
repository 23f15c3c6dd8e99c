#include "tools/migrate/rust/Expressions.h"

#include "tools/migrate/rust/Literals.h"
#include "tools/migrate/rust/Prepare.h"
#include "tools/migrate/rust/Simplify.h"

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

/// Idioms of C in which an Index of an array passes its end: `tile[0][i]` reaches all of the tile,
/// and a struct's last array of one element stands for a longer one.
bool mayRunOver(const Expression &index) {
  const Expression &array = index.operands[0];
  if (!isPlace(array) || isLiteral(index.operands[1], 0))
    return false;
  return (array.type.length <= 1 && !variableAt(array)) ||
         (array.kind == Kind::Index && isLiteral(array.operands[1], 0) &&
          !isLiteral(index.operands[1]));
}

/// `(1 << n) - 1`, `~0 >> n` or `x >> (32 - n)`. Such code counts on a GPU's shifting every bit out
/// when the count is the width, where Rust's operator would shift by 0.
bool mayShiftAllOut(const Expression &shift, bool isOneLess) {
  if (shift.kind != Kind::Binary || precedenceOf(shift.text) != Precedence::Shift)
    return false;
  const Expression &bits = shift.operands[0], &count = shift.operands[1];
  const bool isFull = (bits.kind == Kind::Unary && bits.text == "~") ||
                      ((isLiteral(bits) || bits.kind == Kind::Constant) &&
                       (bits.integer == -1 || bits.integer == UINT32_MAX));
  const bool isRest = count.kind == Kind::Binary && count.text == "-" &&
                      isLiteral(count.operands[0], shift.type.bits);
  return !isLiteral(count) && count.kind != Kind::Constant &&
         (isOneLess ? isLiteral(bits, 1) : isFull || isRest);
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
  return value(isCoercion(expression) ? expression.operands[0] : expression);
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
  if (integer.kind == Kind::Cast && isInteger(integer.operands[0].type)) {
    const Expression &inner = integer.operands[0];
    const bool keepsValue = inner.kind == Kind::Constant
                                ? inner.integer >= 0 && inner.type.bits <= integer.type.bits
                                : !inner.type.isSigned && inner.type.bits < integer.type.bits;
    if (keepsValue || integer.type.bits == 64)
      return asType(inner, wanted);
  }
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
    const Variable &variable = *place.variable;
    const std::string content = isOverAligned(variable) ? ".0" : "";
    if (!crate_.names.has(&variable))
      return {locals.lookup(&variable) + content};
    return {crate_.names.of(&variable) + (isShared(variable) ? "()" : content)};
  }
  const Expression &whole = place.operands[0];
  if (isPointer(whole.type))
    return {"*" + address(place, isConstant(whole.type.element())).at(Level::Prefix),
            Level::Prefix};
  Code outer = isPlace(whole) ? this->place(whole) : typed(whole);
  if (place.kind == Kind::Member)
    return method(outer, identifier(place.text));
  if (place.kind == Kind::Dereference)
    return outer;
  if (mayRunOver(place))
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
  const Code inner = print(operand, needsType);
  return {(unary.text == "-" ? "-" : "!") +
              inner.at(inner.text.starts_with('-') ? Level::Postfix : Level::Prefix),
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

  if (mayShiftAllOut(binary, false))
    return unboundedShift(binary);
  if (symbol == "-" && isLiteral(right, 1) && mayShiftAllOut(left, true))
    return {unboundedShift(left).text + " - 1", Level::Sum};
  return infix(binary, needsType);
}

Code Expressions::unboundedShift(const Expression &shift) {
  return method(typed(shift.operands[0]),
                (shift.text == "<<" ? "unbounded_shl(" : "unbounded_shr(") +
                    asType(shift.operands[1], "u32").text + ")");
}

Code Expressions::infix(const Expression &binary, bool needsType) {
  const Expression &left = binary.operands[0], &right = binary.operands[1];
  const std::string &symbol = binary.text;
  const Level level = levelOf(symbol), tighter = Level(int(level) + 1);
  const bool isGuessed = level == Level::Comparison && isUntyped(left) && isUntyped(right);
  const Code first = print(left, needsType || isGuessed), second = value(right);
  // Parentheses that help to read it: the source's, and those around sums and shifts among bits.
  const auto least = [&](const Expression &operand, Level needed) {
    const bool isUnclear =
        level > Level::Comparison && level <= Level::Shift && operand.kind == Kind::Binary &&
        (levelOf(operand.text) == Level::Sum || levelOf(operand.text) == Level::Shift);
    const bool isKept = (operand.isParenthesised || isUnclear) && operand.kind == Kind::Binary &&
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

} // namespace opencuda::migrate::rust
