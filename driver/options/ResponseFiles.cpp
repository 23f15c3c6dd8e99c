#include "driver/options/ResponseFiles.h"

#include "driver/support/Errors.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>

namespace opencuda {

llvm::Expected<std::vector<std::string>>
expandResponseFiles(llvm::ArrayRef<const char *> arguments) {
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char *> words(arguments);
  llvm::cl::ExpansionContext files(storage, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = files.expandResponseFiles(words))
    return error;
  return std::vector<std::string>(words.begin(), words.end());
}

llvm::Expected<std::vector<std::string>> readResponseFile(const std::string &path) {
  // A missing @FILE stays as a word.
  if (const auto error = llvm::sys::fs::access(path, llvm::sys::fs::AccessMode::Exist))
    return failure("cannot read '" + path + "': " + error.message());
  return expandResponseFiles(("@" + path).c_str());
}

} // namespace opencuda
