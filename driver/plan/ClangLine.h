// Command lines for Clang's front end and the linker. Clang's own driver writes them, so that
// every ordinary flag means what it means there; the planner then edits them.
#pragma once

#include "driver/support/Installation.h"
#include "driver/support/Process.h"

#include <set>

namespace opencuda {

struct ClangLine {
  Command words;

  bool has(llvm::StringRef flag) const;
  /// The word after each `flag`.
  std::vector<std::string> valuesOf(llvm::StringRef flag) const;
  /// What follows `prefix` in the last word that starts with it; or nothing.
  llvm::StringRef lastSuffixOf(llvm::StringRef prefix) const;

  ClangLine &add(std::initializer_list<std::string> more);
  ClangLine &remove(llvm::StringRef flag);
  ClangLine &removeWithValue(llvm::StringRef flag);
  ClangLine &removePrefixed(llvm::StringRef prefix);
  ClangLine &set(llvm::StringRef flag, llvm::StringRef value);

  // A front-end line ends in "-x TYPE FILE", and these keep it so.
  ClangLine &setAction(llvm::StringRef action);
  ClangLine &setInput(llvm::StringRef type, llvm::StringRef path);
  const std::string &input() const { return words.back(); }
};

class ClangDriver {
public:
  explicit ClangDriver(const Installation &installation) : program_(installation.clang()) {}

  /// The last job that Clang would run. Its diagnostics are printed, each once over all calls.
  llvm::Expected<ClangLine> lastJob(const std::vector<std::string> &arguments);

private:
  std::string program_;
  std::set<std::string> printed_;
};

} // namespace opencuda
