// Clang: `#define UNROLL #pragma unroll` leaves a stray # wherever the macro is used.
// Right: nvcc reads the preprocessor's output anew, so the rest of that line is a pragma.
// Test: tests/cli/nvcc/pragmas-in-macros.sh
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/Hooks.h"
#include "driver/mend/cuda/Tokens.h"

#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend pragmasInMacros = {};

REPLACE_IN_CLANG(lexExpanded, &Preprocessor::Lex, "_ZN5clang12Preprocessor3LexERNS_5TokenE");

namespace {

/// A macro's argument may yet be dropped, repeated or made a string.
bool isExpandedHash(const Preprocessor &preprocessor, const Token &token) {
  return token.is(tok::hash) && token.getLocation().isMacroID() &&
         preprocessor.getLangOpts().CUDA && !preprocessor.InMacroArgs &&
         !preprocessor.InMacroArgPreExpansion && !preprocessor.DisableMacroExpansion;
}

/// Whether `hash` started a pragma, whose line has then been consumed.
bool handlePragma(Preprocessor &preprocessor, const Token &hash) {
  Token next;
  lexExpandedInClang(preprocessor, next);
  if (next.isNot(tok::identifier) || !next.getIdentifierInfo()->isStr("pragma")) {
    readNext(preprocessor, next);
    return false;
  }
  llvm::SmallVector<Token> line;
  for (lexExpandedInClang(preprocessor, next);
       !next.isAtStartOfLine() && !next.isAnnotation() && !next.isOneOf(tok::eof, tok::eod);
       lexExpandedInClang(preprocessor, next))
    line.push_back(next);
  Token &end = line.emplace_back(hash);
  end.setKind(tok::eod);

  readNext(preprocessor, next);
  readNext(preprocessor, line);
  preprocessor.HandlePragmaDirective({PIK___pragma, hash.getLocation()});
  return true;
}

} // namespace

void lexExpanded(Preprocessor &preprocessor, Token &token) {
  const tok::TokenKind consumed = kindThatParserConsumes(preprocessor, token);
  do
    lexExpandedInClang(preprocessor, token);
  while (isExpandedHash(preprocessor, token) && pragmasInMacros.isOn() &&
         handlePragma(preprocessor, token));
  if (consumed != tok::unknown)
    nameTypeOfBracedList(preprocessor, consumed, token);
}

} // namespace opencuda::mend
