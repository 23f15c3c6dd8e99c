#include "driver/nvcc/BuildTools.h"

#include "driver/nvcc/Nvcc.h"
#include "driver/nvcc/ToolkitView.h"
#include "driver/support/Files.h"
#include "driver/support/Process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace opencuda::nvcc {

using llvm::Error;
using llvm::StringRef;

Error printSettings(const Toolkit &toolkit, const Invocation &invocation,
                    const HostCompiler &host) {
  const Installation installation = Installation::ofThisProgram();
  std::string top = toolkit.root;
  std::vector<std::string> libraryFolders = toolkit.libraryFolders;
  std::string linker = installation.clang() + "++";
  Command libraries = host.linkFlags;
  if (!invocation.nvidiaRuntime) {
    if (Error error = makeToolkitView(toolkit, installation).moveInto(top))
      return error;
    libraryFolders = {joinPath(top, "lib64")};
    linker = joinPath(top + "/bin", hostLinkName);
    libraries.push_back(std::string("-l") + forwardingLibrary);
  }
  const auto flags = [](const char *flag, llvm::ArrayRef<std::string> folders) {
    const auto quote = [&](const std::string &folder) { return '"' + (flag + folder) + '"'; };
    return llvm::join(llvm::map_range(folders, quote), " ");
  };
  llvm::errs() << llvm::formatv(
      "#$ TOP={0}\n#$ INCLUDES={1}\n#$ LIBRARIES={2}\n#$ DEFAULT=-arch {3}\n", top,
      flags("-I", toolkit.includeFolders), flags("-L", libraryFolders), defaultArch.virtualName());
  // sccache looks there for the commands that follow.
  llvm::errs() << "#$ PATH=" << StringRef(std::getenv("PATH")) << "\n";
  // CMake drops the lines above, and takes the "#$" off only after a line break.
  if (invocation.product == Product::Program)
    llvm::errs() << llvm::formatv(
        "\n#$ {0} {1} {2} -lcudadevrt -lcudart_static -lrt -lpthread -ldl\n", quoted({linker}),
        flags("-L", libraryFolders), quoted(libraries));
  return Error::success();
}

void printReplay(const Invocation &invocation) {
  if (invocation.product == Product::Program || invocation.product < Product::Ptx ||
      invocation.sources.size() != 1)
    return;
  const Source &source = invocation.sources.front();
  // sccache takes a command that defines this macro for the host compiler's.
  Command command{Installation::program(), "-D__NVCC__", "-c"};
  const std::vector<std::string> &words = invocation.commandLine;
  for (size_t i = 1; i < words.size(); ++i) {
    // sccache adds the first three. The source and the output come last, where it can see them.
    if (words[i] == "--keep-dir" || words[i] == "-o")
      ++i;
    else if (!llvm::is_contained<StringRef>({"--keep", "--dryrun", "-dryrun", source.path},
                                            words[i]))
      command.push_back((wrappedWord + words[i]).str());
  }
  if (!source.clangType.empty())
    command.insert(command.end(), {"-x", source.clangType});
  command.push_back(source.path);
  if (!invocation.output.empty())
    command.insert(command.end(), {"-o", invocation.output});
  llvm::errs() << "#$ " << quoted(command) << "\n";
}

Error forwardIfFoundElsewhere(Request &request, const Invocation &invocation,
                              const Toolkit &toolkit) {
  // The module gives every compilation this macro, and this infix in the object's name.
  if (invocation.nvidiaRuntime || !llvm::is_contained(invocation.commandLine, "-DNVCC") ||
      !llvm::sys::path::filename(invocation.output).contains("_generated_"))
    return Error::success();
  auto view = makeToolkitView(toolkit, Installation::ofThisProgram());
  if (!view)
    return view.takeError();
  if (!llvm::is_contained(invocation.commandLine, "-I" + joinPath(*view, "include")))
    request.words.insert(request.words.end(), {"-include", joinPath(*view, forwardingHeader)});
  return Error::success();
}

} // namespace opencuda::nvcc
