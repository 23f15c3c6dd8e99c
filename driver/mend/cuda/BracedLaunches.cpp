// Clang: the arguments between `<<<` and `>>>` must be expressions.
// Right: nvcc takes braced lists too. The parser sees `kernel<<<{1, 2}, 32>>>` as
//   `kernel<<<dim3{1, 2}, 32>>>`.
// Test: tests/cli/census/language.sh
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/Hooks.h"
#include "driver/mend/cuda/Tokens.h"

#include <clang/Parse/Parser.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend bracedLaunches = {};

namespace {

constexpr StringRef argumentTypes[] = {"dim3", "dim3", "size_t", "cudaStream_t"};

struct Launch {
  /// The brackets that are open around it.
  unsigned depth;
  size_t argument = 0;
};

thread_local std::optional<Launch> launch;

/// A parser registers itself as this for as long as it lives.
const Parser *parserOf(const Preprocessor &preprocessor) {
  return static_cast<const Parser *>(preprocessor.getCodeCompletionHandler());
}

} // namespace

tok::TokenKind kindThatParserConsumes(const Preprocessor &preprocessor, const Token &destination) {
  const Parser *parser = parserOf(preprocessor);
  return preprocessor.getLangOpts().CUDA && parser && &destination == &parser->Tok &&
                 !preprocessor.isBacktrackEnabled() && (launch || destination.is(tok::lesslessless))
             ? destination.getKind()
             : tok::unknown;
}

void nameTypeOfBracedList(Preprocessor &preprocessor, tok::TokenKind consumed, Token &next) {
  const Parser &parser = *parserOf(preprocessor);
  const unsigned depth = parser.ParenCount + parser.BracketCount + parser.BraceCount;
  if (consumed == tok::lesslessless) {
    launch = Launch{depth};
  } else if (depth > launch->depth) {
    return;
  } else if (consumed == tok::comma) {
    ++launch->argument;
  } else {
    // The `<<<` of `operator<<<T>` is never closed.
    if (consumed == tok::greatergreatergreater || consumed == tok::semi || depth < launch->depth)
      launch.reset();
    return;
  }
  if (next.is(tok::l_brace) && launch->argument < std::size(argumentTypes) &&
      bracedLaunches.isOn()) {
    preprocessor.EnterToken(next, /*IsReinject=*/true);
    next = makeWord(preprocessor, argumentTypes[launch->argument], next.getLocation());
  }
}

} // namespace opencuda::mend
