// Programs that are not ours, such as debuggers and nvidia-smi.
#pragma once

#include "driver/support/Process.h"

#include <optional>

namespace opencuda {

/// Looks on the PATH, then in the toolkit's bin folder.
std::optional<std::string> findTool(llvm::StringRef name);

/// What a command prints on standard output. If it fails, the error holds all that it printed.
llvm::Expected<std::string> outputOf(const Command &command);

/// The path of the running opencuda.
std::string thisProgram();

} // namespace opencuda
