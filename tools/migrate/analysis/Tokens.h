// A file as the lexer reads it, with no preprocessing.
#pragma once

#include "tools/migrate/model/CudaProgram.h"

#include <llvm/ADT/ArrayRef.h>

namespace opencuda::migrate {

/// Tokens go by their index. An index outside them gives an empty token.
class Tokens {
public:
  struct Token {
    Span span;
    bool isName = false;
    /// The index of the # of the directive that holds it.
    std::optional<size_t> directive;
  };

  Tokens(const CudaProgram &program, FileId file);

  size_t size() const { return tokens_.size(); }
  const Token &operator[](size_t index) const;
  llvm::StringRef text(size_t index) const { return program_.text((*this)[index].span); }
  /// The first that ends after `offset`.
  size_t at(unsigned offset) const;
  Span span(size_t first, size_t last) const;

  size_t lastOfDirective(size_t hash) const;
  /// The bracket that closes the one at `open`, which may be a `<`.
  std::optional<size_t> closing(size_t open) const;
  /// What stands between the commas of a bracketed list.
  std::vector<Span> items(size_t open, size_t close) const;
  /// Up to the semicolon that ends the statement, if that is in the same piece of text.
  Span withSemicolon(Span statement) const;

private:
  const CudaProgram &program_;
  std::vector<Token> tokens_;
  Token none_;
};

/// Clang counts a backslash and its line break as part of a token that follows them directly.
Span withoutLeadingSplice(const CudaProgram &program, Span span);

} // namespace opencuda::migrate
