// Compilers' messages as data. They are read from the text, which is all that ptxas and nvcc give.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace opencuda::diagnostics {

struct Diagnostic {
  /// Empty or 0 where the message does not say.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  /// "error", "warning", "remark" or "note"; "info" for a line that is none of those.
  std::string severity;
  /// "compiler" for Clang and GCC alike; else "opencuda", "nvcc", "ptxas", "nvlink" or "linker".
  std::string tool;
  /// "-Wunused-variable" or "177-D"
  std::string code;
  std::string message;
  /// Empty unless only some architectures gave it.
  std::vector<std::string> archs;
  std::vector<Diagnostic> notes;
};

/// One that is repeated, as nvcc does for each architecture, is kept once.
std::vector<Diagnostic> parse(llvm::StringRef text);

/// Whether ptxas failed on a source, and could not tell the line.
bool lacksLineOfPtxError(const std::vector<Diagnostic> &diagnostics);

std::string toJson(const std::vector<Diagnostic> &diagnostics);

/// "a.cu:12", if the PTX has line information for its line of that number.
std::optional<std::string> sourceOfPtxLine(llvm::StringRef ptx, unsigned line);

} // namespace opencuda::diagnostics
