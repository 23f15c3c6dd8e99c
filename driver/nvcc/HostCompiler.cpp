#include "driver/nvcc/HostCompiler.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Process.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/StringSaver.h>

namespace opencuda::nvcc {
namespace {

/// The wrappers of MPI and HDF5 answer -show with the command that they run. A compiler refuses it.
void addWrappersFlags(const std::string &program, HostCompiler &compiler) {
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(expectedToOptional(outputOf({program, "-show"})).value_or(""),
                                   saver, words);
  std::vector<std::string> *flags = nullptr;
  llvm::StringRef previous;
  for (const llvm::StringRef word : words) {
    if (word.starts_with("-l") || word.starts_with("-L") || word.starts_with("-Wl,") ||
        word == "-Xlinker" || previous == "-Xlinker" || word.ends_with(".a") ||
        word.ends_with(".so"))
      flags = &compiler.linkFlags;
    else if (word.starts_with("-"))
      flags = &compiler.compileFlags;
    // What comes before the first flag names the compiler.
    if (flags)
      flags->push_back(word.str());
    previous = word;
  }
}

} // namespace

llvm::Expected<HostCompiler> askHostCompiler(std::string name) {
  if (llvm::sys::fs::is_directory(name))
    name = joinPath(name, "gcc");
  const auto program = llvm::sys::findProgramByName(name);
  const auto path = program
                        ? expectedToOptional(outputOf({*program, "-print-file-name=crtbegin.o"}))
                        : std::nullopt;
  if (!path)
    return failure("cannot run '" + name + "', which -ccbin names");
  HostCompiler compiler{
      .compileFlags = {("--gcc-install-dir=" + llvm::sys::path::parent_path(*path)).str()}};
  addWrappersFlags(*program, compiler);
  return compiler;
}

} // namespace opencuda::nvcc
