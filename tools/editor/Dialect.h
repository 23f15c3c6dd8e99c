// How another Clang-based tool must read a file to see what our compiler sees. It is taken from the
// compiler's own command lines.
#pragma once

#include "driver/plan/ClangLine.h"

namespace opencuda::editor {

struct Dialect {
  /// As Clang's -x has it.
  std::string language;
  /// Matches the paths of its files.
  std::string pathPattern;
  ClangLine host;
  /// For the oldest architecture that was asked for.
  ClangLine device;

  /// For Clang's driver, to parse as the host pass does.
  std::vector<std::string> flags() const;
  std::vector<std::string> includeFolders() const;
};

/// For CUDA, C and C++. `flags` are the compiler's, with no file among them.
llvm::Expected<std::vector<Dialect>> findDialects(llvm::ArrayRef<std::string> flags);

} // namespace opencuda::editor
