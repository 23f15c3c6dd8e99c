#include "tools/migrate/opencl/kernels/Expressions.h"

#include "tools/migrate/mappings/Mappings.h"
#include "tools/migrate/opencl/kernels/Literals.h"
#include "tools/migrate/opencl/kernels/WorkItems.h"
#include "tools/migrate/rewrite/Pattern.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate::opencl {
namespace {

using device::Expression;
using device::Precedence;
using device::Type;
using Kind = Expression::Kind;

/// Whether C gives an int where C++ keeps a smaller type.
bool isPromotedInC(const Expression &expression) {
  return expression.type.kind == Type::Kind::Integer && expression.type.bits < 32 &&
         llvm::is_contained({Kind::Literal, Kind::Constant, Kind::Conditional}, expression.kind);
}

bool isPrintf(const Expression &expression) {
  return expression.kind == Kind::Intrinsic && expression.text == "printf";
}

} // namespace

const Expression &beforePromotion(const Expression &expression [[clang::lifetimebound]]) {
  const bool isPromotion = expression.kind == Kind::Cast && expression.isImplicit &&
                           isSameType(expression.type, device::integerType()) &&
                           isArithmetic(expression.operands[0].type) &&
                           expression.operands[0].type.bits < 32;
  return isPromotion ? expression.operands[0] : expression;
}

const Expression &beforeConversion(const Expression &expression [[clang::lifetimebound]]) {
  if (expression.kind != Kind::Cast || !expression.isImplicit)
    return expression;
  const Expression &from = expression.operands[0];
  const Type &to = expression.type;
  if (!isPointer(to))
    return isArithmetic(from.type) && isArithmetic(to) ? beforePromotion(from) : expression;
  const bool fits = !from.type.inner.empty() && (to.element().kind == Type::Kind::Void ||
                                                 isSameType(to.element(), from.type.element()));
  return fits ? beforeConversion(from) : expression;
}

std::string ExpressionPrinter::Code::operand(Precedence least) const {
  return precedence < least || (isGrouped && precedence < Precedence::Prefix) ? "(" + text + ")"
                                                                              : text;
}

std::string ExpressionPrinter::Code::argument() const {
  return precedence == Precedence::Comma ? "(" + text + ")" : text;
}

std::string ExpressionPrinter::effect(const Expression &expression) {
  if (expression.kind == Kind::Binary && expression.text == ",")
    return effect(expression.operands[0]) + ", " + effect(expression.operands[1]);
  return isPrintf(expression) ? printfCall(expression).text : print(expression).text;
}

std::string ExpressionPrinter::condition(const Expression &expression) {
  const Code code = tested(expression);
  return code.precedence <= Precedence::Assign ? "(" + code.text + ")" : code.text;
}

std::string ExpressionPrinter::value(const Expression &expression) {
  return converted(expression).argument();
}

std::string ExpressionPrinter::promoted(const Expression &expression) {
  const Expression &from = beforeConversion(expression);
  const bool isPromotion =
      expression.type.kind == Type::Kind::Float
          ? from.type.kind == Type::Kind::Float
          : isPointer(expression.type) || (from.type.bits < 32 && expression.type.bits == 32);
  return print(isPromotion ? from : expression).argument();
}

std::string ExpressionPrinter::initialiser(const Expression &expression) {
  if (expression.kind != Kind::Aggregate || isNativeVector(expression.type))
    return value(expression);
  if (const std::optional<std::string> text = textOf(expression))
    return quote(*text);
  const device::Record *record = expression.type.record;
  const bool namesFields = record && isPadded(*record);
  llvm::SmallVector<std::string> parts;
  for (const auto [index, part] : llvm::enumerate(expression.operands))
    parts.push_back((namesFields ? "." + fieldName(record->fields[index].name) + " = " : "") +
                    initialiser(part));
  return parts.empty() ? "{0}" : "{" + llvm::join(parts, ", ") + "}";
}

ExpressionPrinter::Code ExpressionPrinter::converted(const Expression &expression) {
  const bool truncates = expression.type.kind == Type::Kind::Integer && expression.type.bits <= 32;
  const Expression *from = &beforeConversion(expression);
  if (truncates && from->type.kind == Type::Kind::Integer && from->type.bits == 64 &&
      beforeConversion(*from).type.kind == Type::Kind::Integer)
    from = &beforeConversion(*from);
  return print(*from, truncates ? Need::LowBits : Need::Value);
}

ExpressionPrinter::Code ExpressionPrinter::tested(const Expression &expression) {
  if (expression.kind != Kind::Cast || expression.type.kind != Type::Kind::Bool)
    return print(expression, Need::Value);
  const Code code = print(expression.operands[0], Need::Value);
  // OpenCL's ?: takes no float.
  return expression.operands[0].type.kind == Type::Kind::Float ? join(code, "!=", {"0"}) : code;
}

/// An index, or what is added to a pointer.
ExpressionPrinter::Code ExpressionPrinter::offset(const Expression &expression) {
  const Expression &from = beforeConversion(expression);
  const bool widens = from.type.kind != Type::Kind::Float &&
                      expression.type.bits > from.type.bits &&
                      (expression.type.isSigned || expression.type.bits == 64);
  return print(widens ? from : expression, Need::Index);
}

ExpressionPrinter::Code ExpressionPrinter::castTo(const Type &type, const Spaces &spaces,
                                                  const Code &code) {
  return {"(" + scope_.file.declarations.declare(unqualified(type), spaces) + ")" +
              code.operand(Precedence::Prefix),
          Precedence::Prefix};
}

ExpressionPrinter::Code ExpressionPrinter::print(const Expression &expression, Need need) {
  const Type &type = expression.type;
  if (const std::string function = workItemCall(expression); !function.empty()) {
    const bool fits = need > Need::Type || isSameType(type, device::unsignedType(64));
    return fits ? Code{function} : castTo(type, {}, {function});
  }
  Code code = printBare(expression, need);
  code.isGrouped |= expression.isParenthesised;
  return need == Need::Overload && isPromotedInC(expression) ? castTo(type, {}, code) : code;
}

ExpressionPrinter::Code ExpressionPrinter::printBare(const Expression &expression, Need need) {
  const std::vector<Expression> &operands = expression.operands;
  switch (expression.kind) {
  case Kind::Literal:
    return {spellLiteral(expression), precedenceOf(expression)};
  case Kind::String:
    return {quote(expression.text)};
  case Kind::Constant:
    return {scope_.file.declarations.constant(expression.text)};
  case Kind::Builtin:
    return {scope_.file.declarations.warpSize()};
  case Kind::Variable:
  case Kind::Dereference:
    if (const std::optional<Code> pointer = pointerBehind(expression))
      return {"*" + pointer->operand(Precedence::Prefix), Precedence::Prefix};
    return {scope_.nameOf(*expression.variable)};
  case Kind::Unary:
  case Kind::Prefix:
    return unary(expression, need);
  case Kind::Postfix:
    return {print(operands[0]).operand(Precedence::Postfix) + expression.text};
  case Kind::Binary:
    return binary(expression, need);
  case Kind::Assign:
    return assignment(expression);
  case Kind::Conditional:
    return conditional(expression, need);
  case Kind::Cast:
    return cast(expression);
  case Kind::Member:
    return member(expression);
  case Kind::Index:
    return {print(operands[0]).operand(Precedence::Postfix) + "[" + offset(operands[1]).text + "]"};
  case Kind::AddressOf:
    return addressOf(expression);
  case Kind::Call:
    return call(expression);
  case Kind::Intrinsic:
    return intrinsic(expression);
  case Kind::Aggregate:
    return aggregate(expression);
  case Kind::Unsupported:
    break;
  }
  return untranslated(expression, expression.text, noCounterpart(expression.text, "OpenCL"));
}

/// The p of a place that is printed as `*p`.
std::optional<ExpressionPrinter::Code> ExpressionPrinter::pointerBehind(const Expression &place) {
  if (place.kind == Kind::Dereference)
    return print(place.operands[0]);
  if (place.kind == Kind::Variable && !isArray(place.type) && scope_.isHandedIn(*place.variable))
    return Code{scope_.nameOf(*place.variable)};
  return std::nullopt;
}

ExpressionPrinter::Code ExpressionPrinter::member(const Expression &expression) {
  const Expression &object = expression.operands[0];
  const std::string field = fieldName(expression.text);
  if (!isNativeVector(object.type))
    if (const std::optional<Code> pointer = pointerBehind(object))
      return {pointer->operand(Precedence::Postfix) + "->" + field};
  const bool isVectorLiteral = object.kind == Kind::Aggregate && isNativeVector(object.type);
  const Code whole = print(object);
  return {(isVectorLiteral ? "(" + whole.text + ")" : whole.operand(Precedence::Postfix)) + "." +
          field};
}

ExpressionPrinter::Code ExpressionPrinter::addressOf(const Expression &expression) {
  const auto address = [&](const Expression &place) {
    const std::optional<Code> pointer = pointerBehind(place);
    return pointer ? *pointer : Code{"&" + print(place).text, Precedence::Prefix};
  };
  const Expression &place = expression.operands[0];
  if (place.kind == Kind::Variable && isArray(place.type) && scope_.isHandedIn(*place.variable))
    return castTo(expression.type, scope_.spacesOf(expression), print(place));
  if (place.kind != Kind::Member || !isNativeVector(place.operands[0].type))
    return address(place);
  // A vector's component has no address of its own.
  Code first = castTo(expression.type, scope_.spacesOf(expression), address(place.operands[0]));
  const size_t index = llvm::StringRef("xyzw").find(place.text);
  return index ? join(first, "+", {std::to_string(index)}) : first;
}

ExpressionPrinter::Code ExpressionPrinter::aggregate(const Expression &expression) {
  const std::string type =
      scope_.file.declarations.declare(unqualified(expression.type), scope_.spacesOf(expression));
  if (!isNativeVector(expression.type))
    return {"(" + type + ")" + initialiser(expression)};
  llvm::SmallVector<std::string> parts;
  for (const Expression &part : expression.operands)
    parts.push_back(value(part));
  parts.resize(parts.empty() ? 1 : expression.type.length, "0");
  return {"(" + type + ")(" + llvm::join(parts, ", ") + ")", Precedence::Prefix};
}

ExpressionPrinter::Code ExpressionPrinter::call(const Expression &expression) {
  llvm::SmallVector<std::string> arguments;
  for (const Expression &argument : expression.operands)
    arguments.push_back(value(argument));
  const Needs needs = scope_.file.storage.needsOf(*expression.function);
  for (const device::Variable *variable : needs.variables) {
    const bool isAddress = scope_.isHandedIn(*variable) || isArray(variable->type);
    arguments.push_back((isAddress ? "" : "&") + scope_.nameOf(*variable));
  }
  if (needs.asserts)
    arguments.push_back(AssertFlag.str());
  const Instance callee = scope_.file.inference.calleeOf(scope_.instance, expression);
  return {(callee.function ? scope_.file.functions.at(callee) : expression.function->name) + "(" +
          llvm::join(arguments, ", ") + ")"};
}

ExpressionPrinter::Code ExpressionPrinter::intrinsic(const Expression &expression) {
  const std::string &name = expression.text;
  if (isPrintf(expression)) {
    scope_.add({Note::Kind::Warning, expression.place, name,
                "printf returns 0 in OpenCL, not the number of its arguments"});
    return printfCall(expression);
  }
  if (isAssert(expression)) {
    const Code test = tested(expression.operands[0]);
    // To a macro, a comma in braces would start another argument.
    const bool hasBraces = llvm::StringRef(test.text).contains('{');
    return {"assert(" + (hasBraces ? "(" + test.text + ")" : test.argument()) + ")"};
  }
  const std::optional<IntrinsicSpelling> spelling = scope_.spell(expression);
  if (!spelling)
    return untranslated(expression, name, noCounterpart(name, "OpenCL"));
  if (!spelling->caveat.empty())
    scope_.add({Note::Kind::Warning, expression.place, name, spelling->caveat});
  std::vector<std::string> parts;
  for (const Expression &operand : expression.operands) {
    const bool isExact = spelling->needsExactOperands && !isPointer(operand.type);
    parts.push_back(isExact ? print(operand, Need::Overload).argument() : value(operand));
  }
  const bool startsWithCast = spelling->pattern.starts_with('(');
  return {fillPattern(spelling->pattern, parts), spelling->isOperation ? Precedence::Conditional
                                                 : startsWithCast      ? Precedence::Prefix
                                                                       : Precedence::Postfix};
}

ExpressionPrinter::Code ExpressionPrinter::printfCall(const Expression &expression) {
  llvm::Expected<PrintfCall> call = translatePrintf(expression.operands);
  if (!call)
    return untranslated(expression, "printf", toString(call.takeError()));
  if (call->printsVariableString)
    scope_.add({Note::Kind::Warning, expression.place, "printf",
                "OpenCL's printf promises %s only for string literals"});
  std::string text = "printf(" + quote(call->format);
  for (const Expression *argument : call->arguments)
    text += ", " + promoted(*argument);
  return {text + ")"};
}

ExpressionPrinter::Code ExpressionPrinter::untranslated(const Expression &expression,
                                                        const std::string &subject,
                                                        const std::string &message) {
  scope_.add({Note::Kind::Todo, expression.place, subject, message});
  llvm::SmallVector<llvm::StringRef> words;
  if (!expression.place.empty())
    llvm::SplitString(scope_.file.program.text(expression.place), words);
  return {"UNTRANSLATED(" + quote(words.empty() ? subject : llvm::join(words, " ")) + ")"};
}

} // namespace opencuda::migrate::opencl
