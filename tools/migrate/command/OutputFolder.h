// A target's folder, with a record of what was written there, so that a user's edits are not lost.
#pragma once

#include "tools/migrate/model/Target.h"

#include <llvm/Support/Error.h>

#include <map>

namespace opencuda::migrate {

class OutputFolder {
public:
  static llvm::Expected<OutputFolder> open(std::string path, bool force);

  /// Returns the files that were left alone because they are not as they were last written.
  llvm::Expected<std::vector<std::string>> write(llvm::ArrayRef<OutputFile> files);

  const std::string &path() const { return path_; }

private:
  OutputFolder(std::string path, bool force) : path_(std::move(path)), force_(force) {}

  llvm::Error writeAll(llvm::ArrayRef<OutputFile> files, std::vector<std::string> &kept);

  std::string path_;
  bool force_;
  /// By relative path.
  std::map<std::string, std::string> digests_;
};

} // namespace opencuda::migrate
