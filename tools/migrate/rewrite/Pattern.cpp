#include "tools/migrate/rewrite/Pattern.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace opencuda::migrate {
namespace {

using llvm::StringRef;

/// Whether no operator stands outside brackets, but for those of a member or a scope.
bool isPrimary(StringRef text) {
  int depth = 0;
  // After a cast's parentheses comes its operand.
  const bool mayBeCast = text.starts_with("(");
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (depth == 0 && at > 0 && mayBeCast)
      return false;
    if (letter == '(' || letter == '[')
      ++depth;
    else if (letter == ')' || letter == ']')
      --depth;
    else if (text.substr(at).starts_with("->") || text.substr(at).starts_with("::"))
      ++at;
    else if (depth == 0 && !llvm::isAlnum(letter) && letter != '_' && letter != '.')
      return false;
  }
  return true;
}

std::string substitute(StringRef pattern, llvm::function_ref<std::string(size_t)> part) {
  std::string result;
  while (true) {
    const auto [plain, rest] = pattern.split('$');
    result += plain;
    if (plain.size() == pattern.size())
      return result;
    const bool isGuarded = rest.starts_with("(");
    const bool isBracketed = isGuarded || rest.starts_with("{");
    const StringRef digits =
        isBracketed ? rest.drop_front().take_while(llvm::isDigit) : rest.take_front();
    size_t index = 0;
    if (digits.getAsInteger(10, index)) {
      result += '$';
      pattern = rest.substr(rest.starts_with("$"));
      continue;
    }
    const std::string text = part(index);
    result += isGuarded && !isPrimary(text) ? "(" + text + ")" : text;
    pattern = rest.substr(digits.size() + (isBracketed ? 2 : 0));
  }
}

} // namespace

std::string fillPattern(StringRef pattern, llvm::ArrayRef<std::string> parts) {
  // One that is missing stays as it is, which does not compile.
  return substitute(pattern, [&](size_t index) {
    return index < parts.size() ? parts[index] : "$" + std::to_string(index);
  });
}

size_t partsOfPattern(StringRef pattern) {
  size_t count = 0;
  substitute(pattern, [&](size_t index) {
    count = std::max(count, index + 1);
    return "";
  });
  return count;
}

} // namespace opencuda::migrate
