#include "driver/toolkit/Toolkit.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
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
                  .libdevice = joinPath(root, "nvvm/libdevice/libdevice.10.bc"),
                  .ptxas = ptxas.empty() ? joinPath(root, "bin/ptxas") : ptxas.str()};
  if (const auto onPath = llvm::sys::findProgramByName(toolkit.ptxas))
    toolkit.ptxas = *onPath;
  if (!fs::can_execute(toolkit.ptxas))
    return failure("cannot run the assembler '" + toolkit.ptxas +
                   "'\n  install ptxas, or name one with --ptxas=PATH");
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
  const std::vector<std::string> roots = candidateRoots();
  for (const std::string &candidate : roots)
    if (!candidate.empty() && !contentFolder(candidate).empty())
      return openToolkit(candidate, ptxas);
  return failure("no CUDA toolkit found in " + llvm::join(roots, ", ") +
                 "\n  name one with --cuda-path=FOLDER or CUDA_HOME");
}

} // namespace opencuda
