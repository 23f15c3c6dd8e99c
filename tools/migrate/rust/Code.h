// The text of a Rust expression.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/Twine.h>

namespace opencuda::migrate::rust {

/// Rust's precedence, from the loosest. Blocks, `if` and struct literals are Loose.
enum class Level {
  Loose,
  Or,
  And,
  Comparison,
  BitOr,
  BitXor,
  BitAnd,
  Shift,
  Sum,
  Product,
  Cast,
  Prefix,
  Postfix
};

struct Code {
  std::string text;
  Level level = Level::Postfix;
  /// Then `<` and `<<` would open the type's generic arguments.
  bool endsInType = false;

  /// In parentheses if it is looser.
  std::string at(Level least) const { return level < least ? "(" + text + ")" : text; }
};

inline Code method(const Code &receiver, const llvm::Twine &call) {
  return {(receiver.at(Level::Postfix) + "." + call).str()};
}

inline Code castTo(const Code &value, llvm::StringRef type) {
  return {value.at(Level::Cast) + " as " + type.str(), Level::Cast, true};
}

inline Code block(llvm::ArrayRef<std::string> statements, llvm::StringRef value) {
  std::string text = "{ ";
  for (const std::string &statement : statements)
    text += statement + "; ";
  return {text + value.str() + (value.empty() ? "}" : " }"), Level::Loose};
}

} // namespace opencuda::migrate::rust
