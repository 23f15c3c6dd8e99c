// Clang: the brackets of a launch must be `<<<` and `>>>`.
// Right: nvcc also takes `kernel << <grid, block >> > (x)`, which Visual Studio's formatter writes.
//   The lexer makes one token of each such pair, whose spelling stays as it was written.
// Test: tests/cli/nvcc/spaced-launches.sh
#include "driver/mend/Mend.h"

#include <clang/Lex/Lexer.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend spacedLaunches = {};

namespace {

/// A bracket that is written as two tokens.
struct Pair {
  const char *endOfFirst = nullptr;
  const char *endOfSecond = nullptr;
};

/// Where the launch that the lexer is in will close, if that bracket is a pair.
thread_local Pair pendingCloser;
/// As in: friend Stream &operator<< <T>(Stream &, const List<T> &);
thread_local bool followsOperator = false;

/// Reads on from where a lexer stands, without moving it.
class Lookahead {
public:
  explicit Lookahead(const Lexer &lexer)
      : raw_(lexer.FileLoc, lexer.LangOpts, lexer.BufferStart, lexer.BufferPtr, lexer.BufferEnd),
        endsWithLine_(lexer.ParsingPreprocessorDirective) {
    raw_.IsAtStartOfLine = false;
  }

  tok::TokenKind next() {
    Token token;
    raw_.LexFromRawLexer(token);
    return endsWithLine_ && token.isAtStartOfLine() ? tok::eof : token.getKind();
  }
  const char *position() const { return raw_.BufferPtr; }

private:
  Lexer raw_;
  bool endsWithLine_;
};

/// The last closing bracket of this launch's statement, since an earlier one may end a template's
/// arguments. Nothing if there is none, and an empty pair for `>>>`.
std::optional<Pair> findCloser(Lookahead &ahead) {
  std::optional<Pair> closer;
  tok::TokenKind previous = tok::unknown;
  for (int depth = 0; depth >= 0;) {
    const char *endOfPrevious = ahead.position();
    const tok::TokenKind kind = ahead.next();
    if (llvm::is_contained({tok::l_paren, tok::l_square, tok::l_brace}, kind))
      ++depth;
    else if (llvm::is_contained({tok::r_paren, tok::r_square, tok::r_brace}, kind))
      --depth;
    if (kind == tok::eof)
      break;
    if (depth == 0) {
      if (kind == tok::semi || kind == tok::lesslessless || (kind == tok::lessless && closer))
        break;
      if (kind == tok::greatergreatergreater)
        closer = Pair{};
      else if (kind == tok::greater && previous == tok::greatergreater)
        closer = Pair{endOfPrevious, ahead.position()};
    }
    previous = kind;
  }
  return closer;
}

void extend(Lexer &lexer, Token &token, const char *end, tok::TokenKind kind) {
  token.setKind(kind);
  token.setLength(token.getLength() + (end - lexer.BufferPtr));
  // What lies between the two may hold a line continuation.
  if (StringRef(lexer.BufferPtr, end - lexer.BufferPtr).contains('\\'))
    token.setFlag(Token::NeedsCleaning);
  lexer.BufferPtr = end;
}

void joinBrackets(Lexer &lexer, Token &token) {
  if (token.is(tok::greatergreater)) {
    if (lexer.BufferPtr == pendingCloser.endOfFirst)
      extend(lexer, token, std::exchange(pendingCloser, {}).endOfSecond,
             tok::greatergreatergreater);
    return;
  }
  Lookahead ahead(lexer);
  if (token.is(tok::lessless) && ahead.next() != tok::less)
    return;
  const char *end = ahead.position();
  if (const std::optional<Pair> closer = findCloser(ahead)) {
    pendingCloser = *closer;
    extend(lexer, token, end, tok::lesslessless);
  }
}

} // namespace

REPLACE_IN_CLANG(lex, &Lexer::Lex, "_ZN5clang5Lexer3LexERNS_5TokenE");

bool lex(Lexer &lexer, Token &token) {
  if (!lexer.LangOpts.CUDA || lexer.isLexingRawMode())
    return lexInClang(lexer, token);
  // Without a token, the lexer may have been destroyed at the end of its file.
  if (!lexInClang(lexer, token))
    return false;
  if (token.isOneOf(tok::lessless, tok::lesslessless, tok::greatergreater) && !followsOperator &&
      spacedLaunches.isOn())
    joinBrackets(lexer, token);
  followsOperator = token.is(tok::kw_operator);
  return true;
}

} // namespace opencuda::mend
