#include "driver/toolkit/Toolkit.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Installation.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace opencuda {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::Process;

constexpr targets::CudaVersion oldestToolkit = 12000;

/// NVIDIA's installers fill the root itself; conda keeps headers and libraries further down.
std::string contentFolder(llvm::StringRef root) {
  for (const char *below : {"", "targets/x86_64-linux"})
    if (std::string folder = joinPath(root, below); fs::exists(joinPath(folder, "include/cuda.h")))
      return folder;
  return {};
}

std::vector<std::string> candidateRoots() {
  std::vector<std::string> roots;
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const auto root = Process::GetEnv(variable))
      roots.push_back(*root);
  llvm::SmallString<128> ptxas;
  if (const auto found = llvm::sys::findProgramByName("ptxas");
      found && !fs::real_path(*found, ptxas))
    roots.emplace_back(llvm::sys::path::parent_path(llvm::sys::path::parent_path(ptxas)));
  roots.emplace_back("/usr/local/cuda");
  // Where `make` installs one when the machine has none.
  const std::string home = Process::GetEnv("HOME").value_or("");
  roots.push_back(Process::GetEnv("XDG_DATA_HOME").value_or(home + "/.local/share") +
                  "/opencuda/cuda");
  return roots;
}

llvm::Expected<targets::CudaVersion> readVersion(const std::string &header) {
  const auto text = llvm::MemoryBuffer::getFile(header);
  if (!text)
    return failure("cannot read '" + header + "': " + text.getError().message());
  targets::CudaVersion version = 0;
  llvm::StringRef value = (*text)->getBuffer().split("#define CUDA_VERSION ").second;
  if (value.consumeInteger(10, version))
    return failure("'" + header + "' does not define CUDA_VERSION");
  return version;
}

llvm::Expected<std::string> findAssembler(const std::string &name) {
  const auto onPath = llvm::sys::findProgramByName(name);
  std::string path = onPath ? *onPath : name;
  if (!fs::can_execute(path))
    return failure("cannot run the assembler '" + path +
                   "'\n  install ptxas, or name one with --ptxas=PATH");
  return path;
}

/// From "release 12.8" in what --version prints. An assembler that does not say is taken to be
/// as new as our headers.
llvm::Expected<targets::CudaVersion> askVersion(const std::string &assembler) {
  llvm::SmallString<128> log;
  if (const std::error_code error = fs::createTemporaryFile("opencuda", "log", log))
    return failure("cannot make a temporary file: " + error.message());
  const llvm::FileRemover remover(log);
  llvm::sys::ExecuteAndWait(assembler, {assembler, "--version"}, std::nullopt,
                            {"", log.str(), log.str()});
  auto text = readFile(log);
  if (!text)
    return text.takeError();
  llvm::StringRef release = llvm::StringRef(*text).split("release ").second;
  int major = 0;
  int minor = 0;
  if (release.consumeInteger(10, major) || !release.consume_front(".") ||
      release.consumeInteger(10, minor))
    return ourCudaVersion;
  return major * 1000 + minor * 10;
}

llvm::Expected<Toolkit> openToolkit(llvm::StringRef givenRoot, llvm::StringRef ptxas) {
  llvm::SmallString<128> root;
  if (fs::real_path(givenRoot, root) || contentFolder(root).empty())
    return failure("'" + givenRoot + "' is not a CUDA toolkit: it has no include/cuda.h");
  const std::string content = contentFolder(root);
  auto version = readVersion(joinPath(content, "include/cuda.h"));
  if (!version)
    return version.takeError();
  if (*version < oldestToolkit)
    return failure("the toolkit in '" + root + "' is CUDA " + targets::cudaVersionText(*version) +
                   "\n  name CUDA 12 or later with --cuda-path=FOLDER");

  Toolkit toolkit{.root = std::string(root),
                  .version = *version,
                  .libdevice = joinPath(root, "nvvm/libdevice/libdevice.10.bc")};
  if (llvm::Error error = findAssembler(ptxas.empty() ? joinPath(root, "bin/ptxas") : ptxas.str())
                              .moveInto(toolkit.ptxas))
    return error;
  if (!fs::exists(toolkit.libdevice))
    return failure("the toolkit lacks its math library '" + toolkit.libdevice + "'");

  const auto addExisting = [&](std::vector<std::string> &folders, const char *below) {
    if (std::string folder = joinPath(content, below); fs::is_directory(folder))
      folders.push_back(std::move(folder));
  };
  for (const char *below : {"include", "include/cccl"})
    addExisting(toolkit.includeFolders, below);
  for (const char *below : {"lib64", "lib", "lib64/stubs", "lib/stubs"})
    addExisting(toolkit.libraryFolders, below);
  return toolkit;
}

} // namespace

llvm::Expected<Toolkit> findToolkit(llvm::StringRef root, llvm::StringRef ptxas) {
  if (!root.empty())
    return openToolkit(root, ptxas);
  for (const std::string &candidate : candidateRoots())
    if (!candidate.empty() && !contentFolder(candidate).empty())
      return openToolkit(candidate, ptxas);
  return ourToolkit(ptxas);
}

llvm::Expected<Toolkit> ourToolkit(llvm::StringRef ptxas) {
  const std::string root = joinPath(Installation::ofThisProgram().runtimeFolder, "own-toolkit");
  Toolkit toolkit{.root = root,
                  .isOurs = true,
                  .version = ourCudaVersion,
                  .includeFolders = {joinPath(root, "include")},
                  .libdevice = joinPath(root, "math.bc")};
  if (ptxas.empty())
    return toolkit;
  if (llvm::Error error = findAssembler(ptxas.str()).moveInto(toolkit.ptxas))
    return error;
  if (llvm::Error error = askVersion(toolkit.ptxas).moveInto(toolkit.version))
    return error;
  return toolkit;
}

} // namespace opencuda
