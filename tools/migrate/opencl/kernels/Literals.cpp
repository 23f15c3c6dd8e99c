#include "tools/migrate/opencl/kernels/Literals.h"

#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/model/DeviceTypes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::opencl {
namespace {

using device::Expression;
using device::Type;
using Kind = Expression::Kind;

std::string spellReal(const std::string &text, unsigned bits) {
  if (llvm::StringRef(text).ends_with("INFINITY"))
    return bits == 32 ? text : text.starts_with('-') ? "-HUGE_VAL" : "HUGE_VAL";
  if (text == "NAN")
    return bits == 32 ? text : "((double)NAN)";
  return bits == 32 ? text + "f" : text;
}

std::string spellInteger(std::string text, int64_t value, const Type &type) {
  if (type.isSigned && type.bits >= 32 && value == llvm::minIntN(type.bits))
    return type.bits == 32 ? "INT_MIN" : "LONG_MIN";
  if (llvm::StringRef(text).starts_with_insensitive("0b"))
    text = "0x" + llvm::utohexstr(value, true);
  if (type.bits == 64)
    return text + (type.isSigned ? "L" : "UL");
  return type.bits == 32 && !type.isSigned ? text + "u" : text;
}

/// OpenCL's only length above an int's is l. It also marks a double, which PoCL would otherwise
/// round to a float.
std::string lengthFor(char conversion, llvm::StringRef written, const Expression &argument) {
  if (llvm::StringRef("diouxX").contains(conversion))
    return written.empty() || written.starts_with("h") ? written.str() : "l";
  const bool isPromoted = argument.kind == Kind::Cast && argument.isImplicit;
  return isSameType((isPromoted ? argument.operands[0] : argument).type, device::floatType(64))
             ? "l"
             : "";
}

/// OpenCL has no *, so the numbers go into the format.
llvm::Error fillStars(std::string &field, llvm::ArrayRef<Expression> &arguments) {
  for (size_t star = field.find('*'); star != std::string::npos; star = field.find('*')) {
    const auto value = arguments.empty() ? std::nullopt : integerValueOf(arguments.consume_front());
    if (!value || *value < 0)
      return llvm::createStringError("OpenCL's printf takes no width or precision at run time");
    field.replace(star, 1, std::to_string(*value));
  }
  return llvm::Error::success();
}

} // namespace

std::string spellLiteral(const Expression &literal) {
  std::string text = literal.text;
  if (isPointer(literal.type))
    return "0";
  if (literal.type.kind == Type::Kind::Bool)
    return literal.integer ? "true" : "false";
  if (text.starts_with('\'') && literal.type.bits == 8)
    return text;
  if (text.ends_with('\''))
    text = std::to_string(literal.integer);
  std::erase(text, '\'');
  return literal.type.kind == Type::Kind::Float ? spellReal(text, literal.type.bits)
                                                : spellInteger(text, literal.integer, literal.type);
}

std::optional<Expression> foldCast(const Expression &cast) {
  Expression literal = cast.operands[0];
  constexpr int64_t ExactInFloat = 1 << 24;
  if (literal.kind != Kind::Literal || literal.type.kind != Type::Kind::Integer ||
      literal.integer < 0 || literal.integer > ExactInFloat || cast.type.bits < 32)
    return std::nullopt;
  literal.type = cast.type;
  if (cast.type.kind == Type::Kind::Float)
    literal.text = std::to_string(literal.integer) + ".0";
  return literal;
}

std::optional<int64_t> integerValueOf(const Expression &expression) {
  if (expression.type.kind != Type::Kind::Integer)
    return std::nullopt;
  if (expression.kind == Kind::Literal || expression.kind == Kind::Constant)
    return expression.integer;
  if (expression.kind == Kind::Builtin && expression.text == "warpSize")
    return 32;
  if (expression.kind != Kind::Cast)
    return std::nullopt;
  const std::optional<int64_t> value = integerValueOf(expression.operands[0]);
  return value && llvm::isUIntN(expression.type.bits - 1, *value) ? value : std::nullopt;
}

std::string quote(llvm::StringRef bytes) {
  constexpr llvm::StringRef Escaped = "\n\t\r\"\\", Letters = "ntr\"\\";
  std::string text = "\"";
  for (const unsigned char byte : bytes) {
    if (const size_t index = Escaped.find(byte); index != llvm::StringRef::npos)
      text += {'\\', Letters[index]};
    else if (byte == '?' && text.back() == '?') // It could start a trigraph.
      text += "\\?";
    else if (llvm::isPrint(byte))
      text += byte;
    else
      text += llvm::formatv("\\{0}{1}{2}", byte >> 6, byte >> 3 & 7, byte & 7);
  }
  return text + '"';
}

std::optional<std::string> textOf(const Expression &aggregate) {
  if (!isArray(aggregate.type) || !isSameType(aggregate.type.element(), device::integerType(8)) ||
      aggregate.operands.empty() || aggregate.operands.size() == aggregate.type.length)
    return std::nullopt;
  std::string text;
  for (const Expression &letter : aggregate.operands) {
    if (letter.kind != Kind::Literal || !(llvm::isPrint(letter.integer) || letter.integer == '\n'))
      return std::nullopt;
    text += char(letter.integer);
  }
  return text;
}

llvm::Expected<PrintfCall> translatePrintf(llvm::ArrayRef<Expression> operands) {
  const Expression &format = withoutCasts(operands.consume_front());
  if (format.kind != Kind::String)
    return llvm::createStringError("OpenCL's printf takes only a literal as its format");
  static const llvm::Regex conversion("%([-+ #0-9.*]*)([hlLjzt]*)(.)");
  PrintfCall call;
  llvm::StringRef rest = format.text;
  for (llvm::SmallVector<llvm::StringRef> parts; conversion.match(rest, &parts);) {
    call.format.append(rest.begin(), parts[0].begin());
    rest = rest.drop_front(parts[0].end() - rest.begin());
    std::string field = parts[1].str();
    if (llvm::Error error = fillStars(field, operands))
      return error;
    const char letter = parts[3].front();
    if (letter == '%') {
      call.format += parts[0];
      continue;
    }
    if (operands.empty())
      return llvm::createStringError("printf has fewer arguments than its format names");
    call.format += "%" + field + lengthFor(letter, parts[2], operands.front()) + letter;
    call.arguments.push_back(&operands.consume_front());
    call.printsVariableString |=
        letter == 's' && withoutCasts(*call.arguments.back()).kind != Kind::String;
  }
  call.format += rest;
  for (const Expression &extra : operands)
    call.arguments.push_back(&extra);
  return call;
}

} // namespace opencuda::migrate::opencl
