// What the mends that add or replay tokens share.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace opencuda::mend {

inline clang::Token makeToken(clang::tok::TokenKind kind, clang::SourceLocation location) {
  clang::Token token;
  token.startToken();
  token.setKind(kind);
  token.setLocation(location);
  return token;
}

/// An identifier or a keyword.
inline clang::Token makeWord(clang::Preprocessor &preprocessor, llvm::StringRef text,
                             clang::SourceLocation location) {
  clang::IdentifierInfo *word = preprocessor.getIdentifierInfo(text);
  clang::Token token = makeToken(word->getTokenID(), location);
  token.setIdentifierInfo(word);
  return token;
}

inline clang::Token makeLiteral(clang::Preprocessor &preprocessor, clang::tok::TokenKind kind,
                                llvm::StringRef text, clang::SourceLocation location) {
  clang::Token token = makeToken(kind, location);
  preprocessor.CreateString(text, token, location, location);
  return token;
}

/// Has the preprocessor yield these tokens next, as they are.
inline void readNext(clang::Preprocessor &preprocessor, llvm::ArrayRef<clang::Token> tokens,
                     bool wereRead = false) {
  auto copy = std::make_unique<clang::Token[]>(tokens.size()); // NOLINT(*-avoid-c-arrays)
  llvm::copy(tokens, copy.get());
  preprocessor.EnterTokenStream(std::move(copy), tokens.size(), /*DisableMacroExpansion=*/true,
                                wereRead);
}

/// The rest of a pragma's line with its macros expanded, and the token that ends it.
inline llvm::SmallVector<clang::Token> readPragmaLine(clang::Preprocessor &preprocessor) {
  llvm::SmallVector<clang::Token> line;
  do
    preprocessor.Lex(line.emplace_back());
  while (!line.back().isOneOf(clang::tok::eod, clang::tok::eof));
  return line;
}

} // namespace opencuda::mend
