#include "tools/migrate/rust/Literals.h"

#include "tools/migrate/model/DeviceBuild.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <charconv>
#include <cmath>

namespace opencuda::migrate::rust {
namespace {

using namespace device;
using llvm::StringRef;

/// `digits` has no sign, and is in lower case.
std::string integerDigits(std::string digits) {
  const bool isOctal = digits.size() > 1 && digits[0] == '0' && llvm::isDigit(digits[1]);
  return isOctal ? digits.insert(1, "o") : digits;
}

std::string realDigits(std::string digits, double value) {
  if (digits.starts_with("0x")) {
    digits.resize(32);
    digits.resize(std::to_chars(&digits.front(), &digits.back(), std::abs(value)).ptr -
                  digits.data());
  }
  const size_t point = digits.find('.');
  if (point == std::string::npos)
    return StringRef(digits).contains('e') ? digits : digits + ".0";
  if (!llvm::isDigit(digits[point + 1]))
    digits.insert(point + 1, "0");
  return point == 0 ? "0" + digits : digits;
}

} // namespace

Code literalCode(const Expression &literal, const Names &names, bool needsType) {
  const Type &type = literal.type;
  const std::string typeName = names.type(type);
  if (type.kind == Type::Kind::Bool)
    return {literal.integer ? "true" : "false"};
  if (isPointer(type))
    return {(isConstant(type.element()) ? "null" : "null_mut") +
            (needsType ? "::<" + names.type(type.element()) + ">()" : "()")};

  std::string text = literal.text;
  if (StringRef(text).contains('\'') && text.ends_with('\'')) {
    if (text.size() == 3 && text[1] == literal.integer && llvm::isPrint(text[1]))
      return typeName == "u8" ? Code{"b" + text}
                              : Code{"b" + text + " as " + typeName, Level::Cast, true};
    text = makeInteger(literal.integer, type).text;
  }
  std::ranges::replace(text, '\'', '_');
  StringRef magnitude = text;
  const bool isNegative = magnitude.consume_front("-");
  std::string digits = magnitude.str();
  if (magnitude == "INFINITY" || magnitude == "NAN")
    return {typeName + (isNegative && magnitude != "NAN" ? "::NEG_" : "::") + digits};
  if (digits.size() > 1 && digits[0] == '0')
    digits[1] = llvm::toLower(digits[1]);
  digits = type.kind == Type::Kind::Integer ? integerDigits(digits)
                                            : realDigits(StringRef(digits).lower(), literal.real);
  return {(isNegative ? "-" : "") + digits + (needsType ? "_" + typeName : ""),
          isNegative ? Level::Prefix : Level::Postfix};
}

std::string quoted(StringRef bytes) {
  bytes = bytes.split('\0').first;
  const llvm::UTF8 *start = bytes.bytes_begin();
  const bool isUnicode = llvm::isLegalUTF8String(&start, bytes.bytes_end());
  std::string text = "\"";
  for (const char byte : bytes) {
    if (const size_t index = StringRef("\n\t\r\\\"").find(byte); index != StringRef::npos)
      text += {'\\', "ntr\\\""[index]};
    else if (llvm::isPrint(byte) || (isUnicode && !llvm::isASCII(byte)))
      text += byte;
    else
      text += "\\x" + llvm::utohexstr(uint8_t(byte), true, 2);
  }
  return text + "\"";
}

} // namespace opencuda::migrate::rust
