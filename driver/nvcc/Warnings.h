// Under opencuda-nvcc, Clang gives only the warnings that nvcc and g++ would.
#pragma once

#include "driver/nvcc/Translation.h"

namespace opencuda::nvcc {

enum class Severity { Ignored, Warning, Error };

/// Does nothing for a warning that we never give.
void setSeverity(Request &request, llvm::StringRef numberOrName, Severity severity);

/// Whether the flag names a set of g++'s warnings, such as -Wall, which is larger in Clang. If so,
/// adds those that both have.
bool addWarningSet(Request &request, llvm::StringRef flag);

/// What comes before the host compiler's flags.
std::vector<std::string> leadingWarningFlags(const Request &request, bool isCuda);

} // namespace opencuda::nvcc
