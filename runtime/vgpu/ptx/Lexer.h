// Splits PTX text into tokens.
#pragma once

#include <string_view>

namespace opencuda::vgpu::ptx {

enum class TokenKind {
  End,
  Name,
  /// A dot and a word: a directive, a modifier or a selector. The text leaves the dot out.
  Dotted,
  Number,
  /// The text leaves the quotes out.
  String,
  Punctuation,
  /// A stray byte, or a string or comment that never ends.
  Invalid,
};

struct Token {
  TokenKind kind = TokenKind::End;
  std::string_view text;
  unsigned line = 1;
};

class Lexer {
public:
  explicit Lexer(std::string_view text) : rest_(text) {}

  Token next();

private:
  void skipBlanks();
  Token take(TokenKind kind, std::size_t length);
  std::size_t wordEnd(std::size_t from) const;
  std::size_t dottedLength() const;
  std::size_t numberLength() const;
  Token takeString();

  std::string_view rest_;
  unsigned line_ = 1;
};

} // namespace opencuda::vgpu::ptx
