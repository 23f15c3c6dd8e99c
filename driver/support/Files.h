// Whole-file reads and writes, with errors that name the file.
#pragma once

#include <llvm/Support/Error.h>

#include <string>

namespace opencuda {

std::string joinPath(const llvm::Twine &folder, const llvm::Twine &name);

/// With links resolved, if the file exists. An empty `folder` is the current one.
std::string absolutePath(llvm::StringRef folder, llvm::StringRef file);

llvm::Expected<std::string> readFile(llvm::StringRef path);

/// Replaces the file in one step, so that nobody sees a part of it. "-" is standard output, and a
/// device or pipe is written in place.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef bytes, bool executable = false);

/// A folder for intermediate files, removed with all that it holds.
class ScratchFolder {
public:
  static llvm::Expected<ScratchFolder> create();
  ScratchFolder(ScratchFolder &&other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~ScratchFolder();

  const std::string &path() const { return path_; }

private:
  explicit ScratchFolder(std::string path) : path_(std::move(path)) {}

  std::string path_;
};

} // namespace opencuda
