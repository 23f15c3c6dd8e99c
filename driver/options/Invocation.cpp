#include "driver/options/Invocation.h"

#include "driver/options/ResponseFiles.h"
#include "driver/support/Errors.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <unistd.h>

namespace opencuda {
namespace {

namespace fs = llvm::sys::fs;

std::vector<std::string> inputPaths(const Invocation &invocation) {
  std::vector<std::string> paths = invocation.linkFiles;
  for (const Source &source : invocation.sources)
    if (source.path != "-")
      paths.push_back(source.path);
  return paths;
}

} // namespace

void useFastMath(Invocation &invocation) {
  invocation.device.approximateMath = true;
  invocation.clangFlags.insert(invocation.clangFlags.end(),
                               {"-fgpu-approx-transcendentals", "-fgpu-flush-denormals-to-zero"});
}

llvm::Error checkInputs(const Invocation &invocation) {
  for (const std::string &path : inputPaths(invocation)) {
    if (access(path.c_str(), R_OK) != 0)
      return failure("cannot read '" + path + "': " + llvm::errnoAsErrorCode().message());
    if (fs::is_directory(path))
      return failure("cannot read '" + path + "': it is a folder");
  }
  return llvm::Error::success();
}

llvm::Error checkOutput(const Invocation &invocation, llvm::StringRef path) {
  if (fs::is_directory(path))
    return failure("cannot write '" + path + "': it is a folder");
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path)))
    return llvm::Error::success();
  std::vector<std::string> inputs = inputPaths(invocation);
  llvm::append_range(inputs, responseFilesRead());
  for (const std::string &input : inputs)
    if (fs::equivalent(input, path))
      return usageError("the output '" + path + "' would overwrite the input '" + input + "'");
  const llvm::StringRef folder = llvm::sys::path::parent_path(path);
  if (const auto error = fs::access(folder.empty() ? "." : folder, fs::AccessMode::Write))
    return failure("cannot write '" + path + "': " + error.message());
  return llvm::Error::success();
}

} // namespace opencuda
