// Running other programs.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda {

/// A program's path, then its arguments.
using Command = std::vector<std::string>;

/// Returns the exit status. Standard error goes to `errorFile`, if one is named.
llvm::Expected<int> runCommand(const Command &command, llvm::StringRef errorFile = {});

/// As a shell would read it back.
std::string quoted(const Command &command);

} // namespace opencuda
