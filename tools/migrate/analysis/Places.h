// From Clang's locations in one pass to the user's text.
#pragma once

#include "tools/migrate/analysis/FileTable.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace clang {
class LangOptions;
}

namespace opencuda::migrate {

enum class Origin { User, Cuda, System };

/// One place where a range of tokens can be seen. With `#define TWICE(x) 2 * x`, the `n` of
/// `TWICE(n)` can be seen as `n`, as `x` and, with more besides, as `TWICE(n)`.
struct Reading {
  Span span;
  /// The inclusion of a file or the expansion of a macro that the span belongs to.
  clang::FileID piece;
  /// The span gives those tokens and no others.
  bool isExact = false;
};

class Places {
public:
  Places(const clang::SourceManager &sources, const clang::LangOptions &language, FileTable &files)
      : sources_(sources), language_(language), files_(files) {}

  /// Of the file that holds it, or that uses the macro that it comes from.
  Origin origin(clang::SourceLocation location);
  /// Of the file that spells the token.
  Origin spellingOrigin(clang::SourceLocation location);
  std::optional<FileId> fileOf(clang::FileID file) { return describe(file).id; }
  /// Empty unless the user's text spells the token.
  Span spelling(clang::SourceLocation location);

  /// Those in the user's text, innermost first.
  llvm::SmallVector<Reading> readings(clang::SourceRange range);
  /// The innermost exact one, or none.
  Reading exact(clang::SourceRange range);
  /// The innermost exact one, or else the innermost.
  Reading nearest(clang::SourceRange range);
  /// As it is written inside `whole`: the widest reading that is a part of it, or none.
  Reading within(clang::SourceRange range, const Reading &whole);

  llvm::StringRef text(Span span) const { return files_.program().text(span); }
  const Tokens &tokens(FileId file) { return files_.tokens(file); }

private:
  struct FileFacts {
    Origin origin = Origin::System;
    std::optional<FileId> id;
  };
  /// The first or last token of a range, at one level of expansion.
  struct End {
    clang::SourceLocation location;
    unsigned length = 0;
    bool isExact = true;
  };

  FileFacts describe(clang::FileID file);
  End tokenAt(clang::SourceLocation location, bool isExact) const;
  llvm::SmallVector<End> climb(End start, bool isLast) const;
  void addReadings(End first, End last, llvm::SmallVector<Reading> &readings);
  Span between(End first, End last);

  const clang::SourceManager &sources_;
  const clang::LangOptions &language_;
  FileTable &files_;
  llvm::DenseMap<clang::FileID, FileFacts> known_;
};

} // namespace opencuda::migrate
