// Clang: ignores `#pragma nv_abi preserve_n_data(8) preserve_n_control(2)`.
// Right: it sets how many registers the next function preserves. So it becomes attributes of that
//   function, which FunctionQualifiers.cpp applies. Before an indirect call it gets a warning, and
//   the call and its possible targets keep the usual convention.
// Test: tests/cli/census/language.sh
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/cuda/Tokens.h"
#include "driver/mend/cuda/Warnings.h"

#include <clang/Lex/Pragma.h>

namespace opencuda::mend {
namespace {

using namespace clang;

using Tokens = llvm::SmallVector<Token>;

/// The length of the `name(…)` that `line` starts with, or 0.
size_t lengthOfOption(ArrayRef<Token> line) {
  const IdentifierInfo *name = line.front().getIdentifierInfo();
  if (!name || !llvm::is_contained({"preserve_n_data", "preserve_n_control"}, name->getName()))
    return 0;
  int depth = 0;
  for (size_t index = 1; index < line.size(); ++index) {
    depth += int(line[index].is(tok::l_paren)) - int(line[index].is(tok::r_paren));
    if (depth <= 0)
      return line[index].is(tok::r_paren) && index > 2 ? index + 1 : 0;
  }
  return 0;
}

/// __attribute__((annotate("opencuda:name", (…))))
void appendAttribute(Preprocessor &preprocessor, ArrayRef<Token> option, Tokens &tokens) {
  const SourceLocation place = option.front().getLocation();
  const Token open = makeToken(tok::l_paren, place);
  const std::string text =
      ("\"opencuda:" + option.front().getIdentifierInfo()->getName() + "\"").str();
  tokens.append({makeWord(preprocessor, "__attribute__", place), open, open,
                 makeWord(preprocessor, "annotate", place), open,
                 makeLiteral(preprocessor, tok::string_literal, text, place),
                 makeToken(tok::comma, place)});
  llvm::append_range(tokens, option.drop_front());
  tokens.append(3, makeToken(tok::r_paren, place));
}

class AbiPragma : public PragmaHandler {
public:
  AbiPragma() : PragmaHandler("nv_abi") {}

  void HandlePragma(Preprocessor &preprocessor, PragmaIntroducer introducer, Token &) override {
    DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
    const Tokens line = readPragmaLine(preprocessor);
    Tokens attributes;
    for (ArrayRef<Token> rest = line; rest.size() > 1;) {
      const size_t length = lengthOfOption(rest);
      if (length == 0) {
        reportError(diagnostics, rest.front().getLocation(),
                    "expected 'preserve_n_data(COUNT)' or 'preserve_n_control(COUNT)'");
        return;
      }
      appendAttribute(preprocessor, rest.take_front(length), attributes);
      rest = rest.drop_front(length);
    }

    // They go beside the function's __device__, which is after any `template` or `extern "C"`.
    Tokens next;
    do
      preprocessor.Lex(next.emplace_back());
    while (!next.back().isOneOf(tok::kw___attribute, tok::semi, tok::l_brace, tok::eof));
    if (next.back().is(tok::kw___attribute))
      next.insert(std::prev(next.end()), attributes.begin(), attributes.end());
    else
      diagnostics.Report(introducer.Loc, abiOfCall.idIn(diagnostics));
    readNext(preprocessor, next);
  }
};

Consumer addPragma(CompilerInstance &compiler) {
  if (compiler.getLangOpts().CUDA)
    compiler.getPreprocessor().AddPragmaHandler(new AbiPragma);
  return nullptr;
}

} // namespace

extern const Mend abiPragma = {.watch = addPragma};

} // namespace opencuda::mend
