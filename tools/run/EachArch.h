// `run --each-arch`
#pragma once

#include "driver/support/Process.h"

namespace opencuda::run {

/// Runs the program on a virtual GPU of each architecture that it holds, and prints how each run
/// ended. Returns 0 if all succeeded. With `json`, the program's output goes to standard error.
llvm::Expected<int> runOnEachArch(const Command &command, bool json);

} // namespace opencuda::run
