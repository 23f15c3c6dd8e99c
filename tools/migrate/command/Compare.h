// Whether two runs printed the same.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <optional>
#include <string>
#include <vector>

namespace opencuda::migrate {

struct Leeway {
  /// Relative, for numbers with a point or an exponent. Near zero, a tenth of it is absolute.
  double tolerance = 1e-4;
  /// Lines that match one are left out.
  std::vector<llvm::Regex> ignored;
};

struct Comparison {
  bool matches = false;
  /// The first difference, or what had to be overlooked.
  std::string detail;
};

/// Numbers that differ between `original` and `repeated`, a second run of it, are times or the like
/// and are not compared. Threads print in any order, so `anyOrder` is for device printf.
Comparison compareOutputs(llvm::StringRef original, llvm::StringRef translated,
                          const Leeway &leeway, bool anyOrder = false,
                          std::optional<llvm::StringRef> repeated = {});

} // namespace opencuda::migrate
