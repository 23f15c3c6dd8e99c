#include "driver/frontend/IgnoredRegions.h"
#include "driver/mend/ReportError.h"

#include <clang/Lex/Preprocessor.h>

namespace opencuda {
namespace {

using namespace clang;

class TargetDirectives : public PPCallbacks {
public:
  explicit TargetDirectives(Preprocessor &preprocessor) : preprocessor_(preprocessor) {}

  void PragmaDirective(SourceLocation location, PragmaIntroducerKind) override {
    if (preprocessor_.getSourceManager().isInSystemHeader(location) || !startsTargetDirective())
      return;
    DiagnosticsEngine &diagnostics = preprocessor_.getDiagnostics();
    mend::reportError(diagnostics, location,
                      "a target directive in a .cu file needs -fopenmp; with -fno-openmp it "
                      "is ignored, and its code runs on the host");
  }

private:
  /// Reads ahead with a lexer of its own, so that Clang still gets the pragma.
  bool startsTargetDirective() const {
    // It stands after the word `pragma`, or at the start of the text of a _Pragma.
    auto *current = static_cast<Lexer *>(preprocessor_.getCurrentLexer());
    if (!current)
      return false;
    const StringRef text = current->getBuffer();
    Lexer ahead(SourceLocation(), preprocessor_.getLangOpts(), text.begin(),
                current->getBufferLocation(), text.end());
    ahead.setParsingPreprocessorDirective(true);
    return nextWord(ahead) == "omp" && nextWord(ahead) == "target";
  }

  /// With macros expanded, as OpenMP has them.
  StringRef nextWord(Lexer &lexer) const {
    Token token;
    lexer.LexFromRawLexer(token);
    if (token.isNot(tok::raw_identifier))
      return "";
    const IdentifierInfo *word = preprocessor_.LookUpIdentifierInfo(token);
    for (llvm::SmallPtrSet<const IdentifierInfo *, 4> seen; word && seen.insert(word).second;)
      if (const MacroInfo *macro = preprocessor_.getMacroInfo(word);
          macro && !macro->tokens_empty())
        word = macro->getReplacementToken(0).getIdentifierInfo();
    return word ? word->getName() : "";
  }

  Preprocessor &preprocessor_;
};

} // namespace

void refuseTargetDirectives(Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<TargetDirectives>(preprocessor));
}

} // namespace opencuda
