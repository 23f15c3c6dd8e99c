// What came of translating to one target, for people and for programs.
#pragma once

#include "tools/migrate/model/Target.h"

#include <llvm/Support/JSON.h>

namespace opencuda::migrate {

struct Verification {
  enum class Result { NotChecked, OnlyCompiled, Matched, Differed, DidNotBuild };

  Result result = Result::NotChecked;
  std::string detail;
};

struct ProgramReport {
  /// A note, at a line of the input.
  struct Entry {
    std::string file;
    unsigned line = 0;
    std::string subject, message;
    auto operator<=>(const Entry &) const = default;
  };

  std::string name;
  /// Within the target's folder; empty for that folder itself.
  std::string folder;
  /// If set, there is no translation.
  std::string error;
  std::vector<std::string> files;
  std::vector<Entry> todos, warnings;
  Verification verification;

  void addNotes(const CudaProgram &program, llvm::ArrayRef<Note> notes);
  /// Something is left untranslated, or the check went wrong.
  bool needsWork() const;
};

struct Report {
  const Target *target = nullptr;
  std::string folder;
  std::vector<ProgramReport> programs;
  /// The user's edits, which were left in place.
  std::vector<std::string> keptFiles;

  llvm::json::Value toJson() const;
  std::string toMarkdown() const;
  /// For the terminal.
  std::string toText() const;
};

} // namespace opencuda::migrate
