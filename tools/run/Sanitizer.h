// `run --check` on a real GPU: NVIDIA's compute-sanitizer, reporting as OPENCUDA_CHECK does.
#pragma once

#include "driver/support/Process.h"
#include "offload/abi/Finding.h"

namespace opencuda::run {

/// Runs the program once for each of the sanitizer's tools that `kinds` need. Returns the program's
/// exit status, or 1 if that is 0 and something was found.
llvm::Expected<int> runUnderSanitizer(const Command &command, vgpu::check::Kinds kinds,
                                      llvm::StringRef scratch);

} // namespace opencuda::run
