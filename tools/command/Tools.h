// Programs that are not ours, such as debuggers and nvidia-smi.
#pragma once

#include "driver/support/Process.h"

#include <optional>

namespace opencuda {

/// Looks on the PATH, then in the toolkit's bin folder.
std::optional<std::string> findTool(llvm::StringRef name);

/// The path of the running opencuda.
std::string thisProgram();

} // namespace opencuda
