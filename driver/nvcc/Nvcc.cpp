#include "driver/nvcc/Nvcc.h"

#include "driver/compile/Compile.h"
#include "driver/nvcc/BuildTools.h"
#include "driver/nvcc/GnuFlags.h"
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

#include <chrono>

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
  --print-toolkit      print a folder that stands in for the toolkit, with this compiler as its
                       nvcc and our runtime as its libcudart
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

void printArchs(const Toolkit &toolkit, const Request &request) {
  for (const targets::Arch arch : targets::allArchs()) {
    if (arch.suffix != targets::Suffix::None || targets::firstPtxFor(arch) > toolkit.newestPtx())
      continue;
    if (request.listsRealArchs && request.listsVirtualArchs)
      llvm::outs() << formatv("arch={0},code={1}\n", arch.virtualName(), arch.name());
    else
      llvm::outs() << (request.listsRealArchs ? arch.name() : arch.virtualName()) << "\n";
  }
}

Error answerQuery(const Request &request, const Toolkit &toolkit) {
  if (request.query == Request::Query::Version) {
    printVersion(toolkit);
  } else if (request.query == Request::Query::Archs) {
    printArchs(toolkit, request);
  } else {
    auto view = makeToolkitView(toolkit, Installation::ofThisProgram());
    if (!view)
      return view.takeError();
    llvm::outs() << *view << "\n";
  }
  return Error::success();
}

llvm::Expected<HostCompiler> hostCompilerOf(const Request &request) {
  const std::string name = request.hostCompiler.empty()
                               ? llvm::StringRef(std::getenv("NVCC_CCBIN")).str()
                               : request.hostCompiler;
  return name.empty() ? HostCompiler{} : askHostCompiler(name);
}

void addImpliedFlags(Request &request, const Toolkit &toolkit, const HostCompiler &host) {
  std::vector<std::string> flags{formatv("-D__CUDACC_VER_MAJOR__={0}", majorOf(toolkit)),
                                 formatv("-D__CUDACC_VER_MINOR__={0}", minorOf(toolkit)),
                                 "-D__CUDACC_VER_BUILD__=0",
                                 formatv("-D__CUDA_API_VER_MAJOR__={0}", majorOf(toolkit)),
                                 formatv("-D__CUDA_API_VER_MINOR__={0}", minorOf(toolkit)),
                                 "-D__NVCC_DIAG_PRAGMA_SUPPORT__"};
  request.words.insert(request.words.begin(), flags.begin(), flags.end());
  for (const std::string &flag : host.compileFlags)
    addHostFlag(request, flag);
  llvm::append_range(request.words, host.linkFlags);
}

llvm::Expected<int> runProgram(const std::string &path, const Request &request,
                               const Toolkit &toolkit) {
  // As under nvcc, the program finds the toolkit's libraries. Its stubs are only for linking.
  std::vector<std::string> folders = toolkit.libraryFolders;
  std::erase_if(folders, [](llvm::StringRef folder) { return folder.ends_with("/stubs"); });
  if (const llvm::StringRef own = std::getenv("LD_LIBRARY_PATH"); !own.empty())
    folders.insert(folders.begin(), own.str());
  if (!folders.empty())
    setenv("LD_LIBRARY_PATH", llvm::join(folders, ":").c_str(), /*overwrite=*/1);
  Command command{path};
  llvm::append_range(command, request.runArguments);
  return runCommand(command);
}

/// The program that -run is given in place of sources, if any. nvcc hands its name to a shell, so
/// Meson puts it in quotes.
std::optional<std::string> programToRun(const Request &request, const Invocation &invocation) {
  if (!request.runs || !invocation.sources.empty() || invocation.linkFiles.size() != 1)
    return std::nullopt;
  const llvm::StringRef path = llvm::StringRef(invocation.linkFiles.front()).trim('"');
  if (!llvm::sys::fs::can_execute(path) ||
      llvm::is_contained({".o", ".a", ".so"}, llvm::sys::path::extension(path)))
    return std::nullopt;
  return path.str();
}

/// Adds a row in the columns of nvcc's table. The whole command is one phase.
Error recordTime(const std::string &file, const Invocation &invocation,
                 std::chrono::duration<double, std::milli> time) {
  std::error_code error;
  uint64_t size = 0;
  const bool isNew = file == "-" || llvm::sys::fs::file_size(file, size) || size == 0;
  llvm::raw_fd_ostream table(file, error, llvm::sys::fs::OF_Append);
  if (error)
    return failure("cannot write '" + file + "': " + error.message());
  if (isNew)
    table << "source file name , phase name , phase input files , phase output file , arch , tool, "
             "metric , unit\n";
  const std::string sources =
      llvm::join(llvm::map_range(invocation.sources, std::mem_fn(&Source::path)), " ");
  table << formatv("{0} , opencuda , {0} , {1} ,  , nvcc , {2:F4} , ms\n", sources,
                   invocation.output, time.count());
  return Error::success();
}

llvm::Expected<int> buildAndRun(const Request &request, const Toolkit &toolkit) {
  auto invocation = toInvocation(request);
  if (!invocation)
    return invocation.takeError();
  const auto start = std::chrono::steady_clock::now();
  const int status = compile::run(*invocation);
  if (!request.timeFile.empty())
    if (Error error =
            recordTime(request.timeFile, *invocation, std::chrono::steady_clock::now() - start))
      return error;
  const bool madeProgram = status == 0 && invocation->product == Product::Program &&
                           invocation->linkKind == LinkKind::Whole && !invocation->printPlan &&
                           !request.cleans;
  return request.runs && madeProgram ? runProgram(invocation->programName(), request, toolkit)
                                     : status;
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
  if (request.query != Request::Query::None)
    return report(answerQuery(request, *toolkit));
  if (const auto program = programToRun(request, *settings); program && !settings->printPlan)
    return runProgram(*program, request, *toolkit);

  auto host = hostCompilerOf(request);
  if (!host)
    return host.takeError();
  if (request.verbose || settings->printPlan)
    if (Error error = printSettings(*toolkit, *settings, *host))
      return error;
  if (settings->printPlan)
    printReplay(*settings);
  if (Error error = refreshToolkitView(*toolkit, Installation::ofThisProgram()))
    return error;
  if (Error error = forwardIfFoundElsewhere(request, *settings, *toolkit))
    return error;
  addImpliedFlags(request, *toolkit, *host);
  return buildAndRun(request, *toolkit);
}

llvm::Expected<Request> readWithVariables(llvm::ArrayRef<const char *> arguments) {
  llvm::BumpPtrAllocator storage;
  llvm::StringSaver saver(storage);
  llvm::SmallVector<const char *> words;
  const auto addVariable = [&](const char *name) {
    llvm::cl::TokenizeGNUCommandLine(std::getenv(name), saver, words);
  };
  addVariable("NVCC_PREPEND_FLAGS");
  for (const char *argument : arguments)
    words.push_back(argument +
                    (llvm::StringRef(argument).starts_with(wrappedWord) ? wrappedWord.size() : 0));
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
  if (!toolkit)
    return toolkit.takeError();
  auto host = hostCompilerOf(*request);
  if (!host)
    return host.takeError();
  addImpliedFlags(*request, *toolkit, *host);
  return toInvocation(*request);
}

bool isReplay(llvm::ArrayRef<const char *> arguments) {
  return llvm::any_of(arguments,
                      [](llvm::StringRef word) { return word.starts_with(wrappedWord); });
}

int run(llvm::ArrayRef<const char *> arguments) {
  auto request = readWithVariables(arguments);
  auto status = request ? answer(std::move(*request)) : request.takeError();
  return status ? *status : report(status.takeError());
}

} // namespace opencuda::nvcc
