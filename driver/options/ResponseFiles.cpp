#include "driver/options/ResponseFiles.h"

#include "driver/support/Errors.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace opencuda {
namespace {

std::vector<std::string> filesRead;

/// One response file may name another, and only LLVM sees that.
class NotingFiles : public llvm::vfs::ProxyFileSystem {
public:
  NotingFiles() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &path) override {
    return ProxyFileSystem::openFileForRead(filesRead.emplace_back(path.str()));
  }
};

} // namespace

const std::vector<std::string> &responseFilesRead() { return filesRead; }

llvm::Expected<std::vector<std::string>>
expandResponseFiles(llvm::ArrayRef<const char *> arguments) {
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char *> words(arguments);
  llvm::cl::ExpansionContext files(storage, llvm::cl::TokenizeGNUCommandLine);
  NotingFiles noting;
  if (llvm::Error error = files.setVFS(&noting).expandResponseFiles(words))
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
