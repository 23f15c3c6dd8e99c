// Names from a binary, made fit to read. They can be any bytes.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace opencuda::binary {

/// "saxpy(int, float*)" or "target region in main, line 12". A name that cannot be demangled
/// within bounds is returned as it is.
std::string demangle(llvm::StringRef kernel);

struct TargetRegion {
  /// Demangled.
  std::string function;
  unsigned line = 0;
};

/// Empty unless the kernel is an OpenMP target region.
std::optional<TargetRegion> parseTargetRegion(llvm::StringRef kernel);

/// Valid UTF-8.
std::string asUnicode(llvm::StringRef bytes);

/// Valid UTF-8 with no control character, which a terminal would obey.
std::string printable(llvm::StringRef bytes);

} // namespace opencuda::binary
