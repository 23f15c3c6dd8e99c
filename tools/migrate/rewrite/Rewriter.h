// Edits to the user's files that leave all else as it is written. They nest, and their order does
// not matter: an argument that a pattern moves takes the edits inside it along.
#pragma once

#include "tools/migrate/model/Target.h"

#include <llvm/ADT/Twine.h>

#include <map>
#include <set>

namespace opencuda::migrate {

class Rewriter {
public:
  explicit Rewriter(const CudaProgram &program);

  /// In `pattern`, $0 to $9 and ${10} on are `parts` with their own edits, and $(0) is in
  /// parentheses unless it is a name, a number or a call. A new line takes the indentation of the
  /// span's, and continues a macro's definition if it is in one. The same edit twice is one edit;
  /// a span that is empty, edited in two ways or overlaps another becomes a TODO.
  void replace(Span span, const llvm::Twine &pattern, llvm::ArrayRef<Span> parts = {});
  /// With the spaces after it, and with its line if nothing else is on it.
  void remove(Span span);
  /// Several at one place keep their order; the same one twice is one. As for `replace`.
  void insertBefore(Span span, const llvm::Twine &pattern, llvm::ArrayRef<Span> parts = {});
  void insertAfter(Span span, const llvm::Twine &pattern, llvm::ArrayRef<Span> parts = {});
  /// Lines of their own, before the file's first #include or code, inside any include guard.
  void addPreamble(FileId file, const llvm::Twine &lines);

  /// For the report, with a TODO(opencuda) comment above the line.
  void todo(Span place, const llvm::Twine &subject, const llvm::Twine &message);
  /// For the report, with a WARNING(opencuda) comment above the line.
  void warn(Span place, const llvm::Twine &subject, const llvm::Twine &message);

  /// With the edits so far.
  std::string text(Span span) const;

  /// Every file, with .cu and .cuh renamed, in #include lines too. CudaProgram::notes are added.
  Translation finish(llvm::StringRef sourceExtension, llvm::StringRef headerExtension);

private:
  struct Edit {
    std::string pattern;
    std::vector<Span> parts;
    bool operator==(const Edit &) const = default;
  };
  /// An enclosing span sorts before those inside it.
  struct OuterFirst {
    bool operator()(Span left, Span right) const {
      return std::tie(left.file, left.begin, right.end) <
             std::tie(right.file, right.begin, left.end);
    }
  };
  struct Edits {
    std::optional<Edit> replacement;
    std::vector<Edit> before, after;
  };

  Edits *editsAt(Span span, const Edit &edit);
  void addNote(Note note);
  void flagOverlaps();
  /// `open` holds the spans whose own edits are being applied.
  std::string render(Span span, std::set<Span> &open) const;
  std::string renderEdited(Span span, const Edits &edits, std::set<Span> &open) const;
  std::string expand(const Edit &edit, Span at, std::set<Span> &open) const;
  std::string copy(Span span) const;
  std::multimap<unsigned, std::string> marksIn(Span span) const;

  const CudaProgram &program_;
  std::map<Span, Edits, OuterFirst> edits_;
  std::map<FileId, std::vector<std::string>> preambles_;
  std::vector<Note> notes_;
  /// Notes are marked in the text only once no more can come.
  bool marksNotes_ = false;
};

} // namespace opencuda::migrate
