// What the syntax tree does not show: directives, macros, and text that was never compiled.
#pragma once

#include "tools/migrate/analysis/Pass.h"

namespace clang {
class Preprocessor;
}

namespace opencuda::migrate {

/// What the preprocessor did with the user's text in one pass.
struct Preprocessing {
  struct Header {
    std::string path;
    bool isSystem = false;
  };

  std::set<FileId> files;
  /// By the place of the #.
  std::map<Span, Header> includes;
  /// Each expansion of assert or of a macro of CUDA's, by the place of its name.
  std::map<Span, std::vector<clang::SourceLocation>> expansions;
  /// The `if`, `ifdef` and so on of the directives that were evaluated.
  std::set<Span> conditions;
};

/// Fills `record` as the pass runs, and tells `findings` which tokens are compiled.
void watchPreprocessor(clang::Preprocessor &preprocessor, Places &places, Findings &findings,
                       Preprocessing &record);

/// Reads the files token by token. The syntax tree must have been walked.
void scanSpellings(const Pass &pass, FileTable &files, Preprocessing record);

} // namespace opencuda::migrate
