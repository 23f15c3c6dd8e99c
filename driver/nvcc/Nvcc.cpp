#include "driver/nvcc/Nvcc.h"

#include "driver/compile/Compile.h"
#include "driver/nvcc/ToolkitView.h"
#include "driver/nvcc/Translation.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Process.h"
#include "targets/Processor.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/StringSaver.h>

namespace opencuda::nvcc {
namespace {

using llvm::Error;
using llvm::formatv;

constexpr const char *help = R"(usage: opencuda-nvcc [OPTION...] FILE...

opencuda with nvcc's command line, for Makefiles and CMake:

  make NVCC=opencuda-nvcc
  cmake -DCMAKE_CUDA_COMPILER=opencuda-nvcc ...
  opencuda-nvcc -gencode arch=compute_90,code=sm_90 -O2 app.cu -o app

An option of nvcc's that cannot be honoured is refused by name, and one that nvcc does not know
goes to Clang. Beside nvcc's options there are:

  --cudart=nvidia      link NVIDIA's CUDA runtime instead of ours
  --cuda-path=FOLDER   the CUDA toolkit to use
  --no-toolkit, --ptxas=PATH, --no-ptx   as in opencuda --help
)";

unsigned majorOf(const Toolkit &toolkit) { return toolkit.version / 1000; }
unsigned minorOf(const Toolkit &toolkit) { return toolkit.version % 1000 / 10; }

/// Build systems know nvcc by the second line, and read the version from the third.
void printVersion(const Toolkit &toolkit) {
  llvm::outs() << formatv("opencuda-nvcc {0}, which stands in for\n"
                          "nvcc: NVIDIA (R) Cuda compiler driver\n"
                          "Cuda compilation tools, release {1}.{2}, V{1}.{2}.0\n",
                          productVersion(), majorOf(toolkit), minorOf(toolkit));
}

void printArchs(const Toolkit &toolkit, bool real) {
  for (const targets::Arch arch : targets::allArchs())
    if (arch.suffix == targets::Suffix::None && targets::firstPtxFor(arch) <= toolkit.newestPtx())
      llvm::outs() << (real ? arch.name() : arch.virtualName()) << "\n";
}

/// The lines of `nvcc -v` from which CMake learns the toolkit, the default architecture, and how
/// to link.
Error printSettings(const Toolkit &toolkit, const Invocation &invocation) {
  const Installation installation = Installation::ofThisProgram();
  std::string top = toolkit.root;
  std::vector<std::string> libraryFolders = toolkit.libraryFolders;
  if (!invocation.nvidiaRuntime) {
    if (Error error = makeToolkitView(toolkit, installation).moveInto(top))
      return error;
    libraryFolders = {joinPath(top, "lib64")};
  }
  const auto flags = [](const char *flag, llvm::ArrayRef<std::string> folders) {
    const auto quote = [&](const std::string &folder) { return '"' + (flag + folder) + '"'; };
    return llvm::join(llvm::map_range(folders, quote), " ");
  };
  llvm::errs() << formatv("#$ TOP={0}\n#$ INCLUDES={1}\n#$ LIBRARIES={2}\n"
                          "#$ default: -arch {3}\n"
                          "#$ {4}++ {2} -lcudadevrt -lcudart_static -lrt -lpthread -ldl\n",
                          top, flags("-I", toolkit.includeFolders), flags("-L", libraryFolders),
                          defaultArch.virtualName(), installation.clang());
  return Error::success();
}

/// Clang compiles the host code whatever -ccbin says, but with that compiler's C++ library.
llvm::Expected<std::string> installationOf(std::string compiler) {
  if (llvm::sys::fs::is_directory(compiler))
    compiler = joinPath(compiler, "gcc");
  const auto program = llvm::sys::findProgramByName(compiler);
  const auto path = program
                        ? expectedToOptional(outputOf({*program, "-print-file-name=crtbegin.o"}))
                        : std::nullopt;
  if (!path)
    return failure("cannot run '" + compiler + "', which -ccbin names");
  return llvm::sys::path::parent_path(*path).str();
}

Error addImpliedFlags(Request &request, const Toolkit &toolkit) {
  std::vector<std::string> flags{formatv("-D__CUDACC_VER_MAJOR__={0}", majorOf(toolkit)),
                                 formatv("-D__CUDACC_VER_MINOR__={0}", minorOf(toolkit)),
                                 "-D__CUDACC_VER_BUILD__=0",
                                 formatv("-D__CUDA_API_VER_MAJOR__={0}", majorOf(toolkit)),
                                 formatv("-D__CUDA_API_VER_MINOR__={0}", minorOf(toolkit)),
                                 "-D__NVCC_DIAG_PRAGMA_SUPPORT__"};
  if (!request.hostCompiler.empty()) {
    auto folder = installationOf(request.hostCompiler);
    if (!folder)
      return folder.takeError();
    flags.push_back("--gcc-install-dir=" + *folder);
  }
  request.words.insert(request.words.begin(), flags.begin(), flags.end());
  return Error::success();
}

llvm::Expected<int> answer(Request request) {
  if (request.query == Request::Query::Help) {
    llvm::outs() << help;
    return 0;
  }
  auto settings = toInvocation(request);
  if (!settings)
    return settings.takeError();
  auto toolkit = compile::chooseToolkit(*settings);
  if (!toolkit)
    return toolkit.takeError();
  if (request.query != Request::Query::None) {
    if (request.query == Request::Query::Version)
      printVersion(*toolkit);
    else
      printArchs(*toolkit, request.query == Request::Query::RealArchs);
    return 0;
  }

  if (request.verbose || settings->printPlan)
    if (Error error = printSettings(*toolkit, *settings))
      return error;
  if (Error error = refreshToolkitView(*toolkit, Installation::ofThisProgram()))
    return error;
  if (Error error = addImpliedFlags(request, *toolkit))
    return error;
  auto invocation = toInvocation(request);
  if (!invocation)
    return invocation.takeError();
  return compile::run(*invocation);
}

llvm::Expected<Request> readWithVariables(llvm::ArrayRef<const char *> arguments) {
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  llvm::SmallVector<const char *> words;
  const auto addVariable = [&](const char *name) {
    llvm::cl::TokenizeGNUCommandLine(std::getenv(name), saver, words);
  };
  addVariable("NVCC_PREPEND_FLAGS");
  llvm::append_range(words, arguments);
  addVariable("NVCC_APPEND_FLAGS");
  return readCommandLine(words);
}

} // namespace

llvm::Expected<Invocation> translate(llvm::ArrayRef<const char *> arguments) {
  auto request = readWithVariables(arguments);
  if (!request)
    return request.takeError();
  auto settings = toInvocation(*request);
  if (!settings)
    return settings;
  auto toolkit = compile::chooseToolkit(*settings);
  if (Error error = toolkit ? addImpliedFlags(*request, *toolkit) : toolkit.takeError())
    return error;
  return toInvocation(*request);
}

int run(llvm::ArrayRef<const char *> arguments) {
  auto request = readWithVariables(arguments);
  auto status = request ? answer(std::move(*request)) : request.takeError();
  return status ? *status : report(status.takeError());
}

} // namespace opencuda::nvcc
