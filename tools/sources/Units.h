// What to analyse, and with which flags: from the command line, a compile database or a command.
#pragma once

#include "driver/options/Invocation.h"
#include "driver/support/Process.h"

namespace opencuda {

/// One command that compiles sources.
struct Unit {
  /// Where it runs; empty for the current folder.
  std::string folder;
  Invocation invocation;
};

/// A folder among `paths` stands for the sources under it. `flags` are opencuda's or nvcc's.
llvm::Expected<std::vector<Unit>> unitsOfFiles(llvm::ArrayRef<std::string> paths,
                                               llvm::ArrayRef<std::string> flags);

/// The entries for `paths`, or all with none, each with `flags` added.
llvm::Expected<std::vector<Unit>> unitsOfDatabase(std::string database,
                                                  llvm::ArrayRef<std::string> paths,
                                                  llvm::ArrayRef<std::string> flags);

/// None for a command that compiles nothing.
llvm::Expected<std::vector<Unit>> unitsOfCommand(const Command &command,
                                                 llvm::ArrayRef<std::string> flags);

/// Runs an action with `folder` as the current one, unless it is empty.
llvm::Error inFolder(const std::string &folder, llvm::function_ref<llvm::Error()> action);

} // namespace opencuda
