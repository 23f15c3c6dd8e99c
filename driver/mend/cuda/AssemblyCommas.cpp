// Clang: the operands of inline PTX must have commas between them.
// Right: nvcc also takes `"r"(a) "r"(b)`.
// Test: tests/programs/cuda/lenient_syntax.cu
#include "driver/mend/Mend.h"

#include <clang/Parse/Parser.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend assemblyCommas = {};

namespace {

/// Adds the missing commas to the tokens that follow `asm`, before the parser gets to them.
void separateOperands(Preprocessor &preprocessor) {
  int depth = 0;
  bool inOperands = false;
  for (unsigned ahead = 0;; ++ahead) {
    Token token = preprocessor.LookAhead(ahead);
    depth += int(token.is(tok::l_paren)) - int(token.is(tok::r_paren));
    if (token.is(tok::eof) || (depth <= 0 && token.isOneOf(tok::r_paren, tok::semi)))
      return;
    inOperands |= depth == 1 && token.isOneOf(tok::colon, tok::coloncolon);
    if (inOperands && depth == 1 && token.is(tok::r_paren) &&
        preprocessor.LookAhead(ahead + 1).isOneOf(tok::string_literal, tok::l_square)) {
      token.setKind(tok::comma);
      auto &cached = preprocessor.CachedTokens;
      cached.insert(cached.begin() + preprocessor.CachedLexPos + ahead + 1, token);
    }
  }
}

} // namespace

REPLACE_IN_CLANG(parseAssembly, &Parser::ParseAsmStatement,
                 "_ZN5clang6Parser17ParseAsmStatementERb");

StmtResult parseAssembly(Parser &parser, bool &isMicrosoft) {
  if (parser.getLangOpts().CUDA && !parser.getLangOpts().AsmBlocks && assemblyCommas.isOn())
    separateOperands(parser.getPreprocessor());
  return parseAssemblyInClang(parser, isMicrosoft);
}

} // namespace opencuda::mend
