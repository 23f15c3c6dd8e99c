// Files of arguments, quoted as for a shell.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda {

/// Replaces each @FILE with the words in it.
llvm::Expected<std::vector<std::string>>
expandResponseFiles(llvm::ArrayRef<const char *> arguments);

llvm::Expected<std::vector<std::string>> readResponseFile(const std::string &path);

/// By this process, so that no output replaces one.
const std::vector<std::string> &responseFilesRead();

} // namespace opencuda
