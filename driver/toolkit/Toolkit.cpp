#include "driver/toolkit/Toolkit.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Installation.h"
#include "driver/support/Process.h"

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

struct Candidate {
  std::string root;
  std::string foundBy;
  /// The user has pointed at it, so another must not quietly take its place.
  bool chosen = false;
};

/// Every such program on the PATH counts, since the first nvcc may be a link to opencuda-nvcc.
void addRootsOnPath(llvm::StringRef program, std::vector<Candidate> &candidates) {
  using llvm::sys::path::parent_path;
  const std::string path = Process::GetEnv("PATH").value_or("");
  for (const llvm::StringRef folder : llvm::split(path, ':'))
    if (llvm::SmallString<128> real; !fs::real_path(joinPath(folder, program), real))
      candidates.push_back(
          {parent_path(parent_path(real)).str(), (program + " on the PATH").str()});
}

std::vector<Candidate> candidateRoots() {
  std::vector<Candidate> candidates;
  for (const char *variable : toolkitVariables)
    if (const auto root = Process::GetEnv(variable))
      candidates.push_back({*root, variable, /*chosen=*/true});
  addRootsOnPath("ptxas", candidates);
  for (const char *root : {"/usr/local/cuda", "/opt/cuda"})
    candidates.push_back({root, "its usual place"});
  addRootsOnPath("nvcc", candidates);
  const std::string home = Process::GetEnv("HOME").value_or("");
  candidates.push_back(
      {Process::GetEnv("XDG_DATA_HOME").value_or(home + "/.local/share") + "/opencuda/cuda",
       "the place where make installs one"});
  return candidates;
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
  auto printed = runCaptured({assembler, "--version"});
  if (!printed)
    return printed.takeError();
  const std::string text = printed->output + printed->errors;
  llvm::StringRef release = llvm::StringRef(text).split("release ").second;
  int major = 0;
  int minor = 0;
  if (release.consumeInteger(10, major) || !release.consume_front(".") ||
      release.consumeInteger(10, minor))
    return ourCudaVersion;
  return major * 1000 + minor * 10;
}

llvm::Expected<Toolkit> openToolkit(const Candidate &candidate, llvm::StringRef ptxas) {
  llvm::SmallString<128> root;
  const std::string mirrored = joinPath(candidate.root, mirroredToolkitLink);
  if (fs::real_path(fs::exists(mirrored) ? mirrored : candidate.root, root) || !holdsToolkit(root))
    return failure("'" + candidate.root + "' is not a CUDA toolkit: it has no include/cuda.h");
  const std::string content = contentFolder(root);
  auto version = readVersion(joinPath(content, "include/cuda.h"));
  if (!version)
    return version.takeError();
  if (*version < oldestToolkit)
    return failure("the toolkit in '" + root + "' is CUDA " + targets::cudaVersionText(*version) +
                   "\n  name CUDA 12 or later with --cuda-path=FOLDER");

  Toolkit toolkit{.root = std::string(root),
                  .foundBy = candidate.foundBy,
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

llvm::StringRef replacedLibraryIn(llvm::StringRef word) {
  if (word.consume_front("-l:") || !word.starts_with("-")) {
    auto [name, extension] = llvm::sys::path::filename(word).split('.');
    if (!name.consume_front("lib") || (extension != "a" && extension.split('.').first != "so"))
      return {};
    // A project may well call a library of its own "cuda".
    if (name == "cuda" && (extension == "a" || !word.starts_with("/")))
      return {};
    word = name;
  } else if (!word.consume_front("-l")) {
    return {};
  }
  return llvm::is_contained({"cuda", "cudart", "cudart_static", "cudadevrt"}, word) ? word : "";
}

bool holdsToolkit(llvm::StringRef root) { return !root.empty() && !contentFolder(root).empty(); }

llvm::Expected<Toolkit> findToolkit(llvm::StringRef root, llvm::StringRef ptxas) {
  if (!root.empty())
    return openToolkit({root.str(), "--cuda-path"}, ptxas);
  // One that is too old or incomplete is an error only if there is no better one.
  std::string firstProblem;
  for (const Candidate &candidate : candidateRoots()) {
    if (!holdsToolkit(candidate.root))
      continue;
    auto toolkit = openToolkit(candidate, ptxas);
    if (toolkit || candidate.chosen)
      return toolkit;
    if (std::string problem = toString(toolkit.takeError()); firstProblem.empty())
      firstProblem = std::move(problem);
  }
  return firstProblem.empty() ? ourToolkit(ptxas) : failure(firstProblem);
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
