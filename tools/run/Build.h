// From what the user named to a program that can be started.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda::run {

/// Whether these are sources, folders, objects and libraries, as opposed to one program.
bool needsBuilding(llvm::ArrayRef<std::string> inputs);

/// A file that is there, or else one on the PATH.
llvm::Expected<std::string> findProgram(const std::string &name);

/// Returns the path of the program, in `folder`. `flags` come last, so they prevail.
llvm::Expected<std::string> build(llvm::ArrayRef<std::string> inputs,
                                  llvm::ArrayRef<std::string> flags, llvm::StringRef folder);

} // namespace opencuda::run
