// The text of a Rust expression.
#pragma once

#include <string>

namespace opencuda::migrate::rust {

/// Rust's precedence, from the loosest. Blocks, `if` and struct literals are Loose.
enum class Level {
  Loose, Or, And, Comparison, BitOr, BitXor, BitAnd, Shift, Sum, Product, Cast, Prefix, Postfix
};

struct Code {
  std::string text;
  Level level = Level::Postfix;
  /// Then `<` and `<<` would open the type's generic arguments.
  bool endsInType = false;

  /// In parentheses if it is looser.
  std::string at(Level least) const { return level < least ? "(" + text + ")" : text; }
};

} // namespace opencuda::migrate::rust
