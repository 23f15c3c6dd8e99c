// `opencuda run`: settle the devices, build if needed, then start the program in the way asked for.
#include "tools/run/Run.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/toolkit/LocalGpus.h"
#include "tools/command/DeviceChoice.h"
#include "tools/command/Tools.h"
#include "tools/run/Build.h"
#include "tools/run/Child.h"
#include "tools/run/EachArch.h"
#include "tools/run/Sanitizer.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

#include <csignal>

namespace opencuda::run {
namespace {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using loader::DeviceRequest;

constexpr std::pair<StringRef, StringRef> conflicts[] = {{"--each-arch", "--devices"},
                                                         {"--each-arch", "--debug"},
                                                         {"--check", "--debug"},
                                                         {"--checks", "--debug"}};

struct Request {
  DeviceRequest devices;
  bool eachArch = false;
  bool debug = false;
  /// A value for OPENCUDA_CHECK, or empty.
  std::string checks;

  bool usesRealGpu() const {
    return !eachArch && (devices.mode == DeviceRequest::Mode::Real ||
                         (devices.mode == DeviceRequest::Mode::Auto && !localGpus().empty()));
  }
};

Error checkUsage(const Arguments &arguments) {
  if (arguments.operands.empty())
    return usageError("nothing to run\n  for example: opencuda run app.cu");
  for (const auto &[one, other] : conflicts)
    if (arguments.has(one) && arguments.has(other))
      return usageError(one + " cannot be combined with " + other);
  if (arguments.has("--json") && !arguments.has("--each-arch"))
    return usageError("--json is for the table of --each-arch");
  if (needsBuilding(arguments.operands))
    return Error::success();
  if (arguments.operands.size() > 1)
    return usageError(
        "name one program, or sources and folders\n  the program's own arguments follow --");
  if (arguments.has("--flags") || arguments.has("--offload-arch"))
    return usageError("'" + arguments.operands.front() +
                      "' is not a source, so compiler flags cannot apply");
  return Error::success();
}

Expected<DeviceRequest> readDevices(const Arguments &arguments) {
  if (const auto list = arguments.value("--devices"))
    return chooseDevices(*list);
  const auto request = loader::parseDeviceRequest(StringRef(std::getenv("OPENCUDA_DEVICES")));
  if (!request)
    return failure(request.error().message);
  return *request;
}

Expected<Request> readRequest(const Arguments &arguments) {
  if (Error error = checkUsage(arguments))
    return error;
  Request request{.eachArch = arguments.has("--each-arch"), .debug = arguments.has("--debug")};
  if (Error error = readDevices(arguments).moveInto(request.devices))
    return error;
  if (!arguments.has("--check") && !arguments.has("--checks"))
    return request;
  const StringRef inherited = std::getenv("OPENCUDA_CHECK");
  request.checks =
      arguments.value("--checks").value_or(inherited.empty() ? "all" : inherited.str());
  if (const auto kinds = vgpu::check::parseKinds(request.checks); !kinds || !kinds->any())
    return usageError(kinds ? "--checks needs a list, such as memory,race" : kinds.error().message);
  return request;
}

std::vector<std::string> usersFlags(const Arguments &arguments) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  for (const std::string &line : arguments.values("--flags"))
    llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  std::vector<std::string> flags(words.begin(), words.end());
  for (const std::string &list : arguments.values("--offload-arch"))
    flags.push_back("--offload-arch=" + list);
  return flags;
}

std::vector<std::string> buildFlags(const Arguments &arguments, const Request &request) {
  std::vector<std::string> flags;
  if (request.debug)
    flags = {"-O0", "-g", "-G"};
  else if (!request.checks.empty())
    flags = {"-g", "-lineinfo"};
  llvm::append_range(flags, usersFlags(arguments));

  const llvm::Regex namesArch(
      "^--?(offload-arch|arch|cuda-gpu-arch|gpu-architecture|gencode|generate-code)");
  if (llvm::any_of(flags, [&](StringRef flag) { return namesArch.match(flag); }))
    return flags;
  if (request.eachArch)
    flags.emplace_back("--offload-arch=all-major");
  else
    for (const unsigned sm : request.devices.sms)
      flags.push_back("--offload-arch=" + targets::Arch{sm}.name());
  return flags;
}

Expected<Command> underDebugger(const Command &command, bool isReal) {
  const char *name = isReal ? "cuda-gdb" : "gdb";
  const auto debugger = findTool(name);
  if (!debugger)
    return failure("--debug needs " + llvm::Twine(name) + ", which was not found\n  install it" +
                   (isReal ? ", or debug on a virtual GPU with --devices virtual" : ""));
  if (!isReal)
    setenv("OPENCUDA_DEBUG", "1", /*overwrite=*/1);
  // A kernel's lines exist only once it has been loaded.
  Command line{*debugger, "-quiet", "-ex", "set breakpoint pending on", "--args"};
  llvm::append_range(line, command);
  return line;
}

Expected<int> start(Command command, const Request &request, const Arguments &arguments,
                    StringRef scratch) {
  if (!request.checks.empty() && request.usesRealGpu()) {
    unsetenv("OPENCUDA_CHECK");
    return runUnderSanitizer(command, *vgpu::check::parseKinds(request.checks), scratch);
  }
  if (!request.checks.empty())
    setenv("OPENCUDA_CHECK", request.checks.c_str(), /*overwrite=*/1);
  if (request.eachArch)
    return runOnEachArch(command, arguments.has("--json"));
  if (request.debug)
    if (Error error = underDebugger(command, request.usesRealGpu()).moveInto(command))
      return error;
  auto ending = runChild(command);
  if (!ending)
    return ending.takeError();
  if (ending->signal && !ending->wasInterrupted() && ending->signal != SIGPIPE)
    report(failure("the program was stopped by a signal: " + ending->text()));
  return ending->status;
}

Expected<int> buildAndStart(const Arguments &arguments) {
  auto request = readRequest(arguments);
  auto scratch = request ? ScratchFolder::create() : request.takeError();
  if (!scratch)
    return scratch.takeError();
  auto program = needsBuilding(arguments.operands)
                     ? build(arguments.operands, buildFlags(arguments, *request), scratch->path())
                     : findProgram(arguments.operands.front());
  if (!program)
    return program.takeError();
  Command command{*program};
  llvm::append_range(command, arguments.passedOn);
  return start(std::move(command), *request, arguments, scratch->path());
}

constexpr Subcommand::Option options[] = {
    devicesOption,
    {"--each-arch", "", "Run once on a virtual GPU of each embedded architecture"},
    {"--check", "", "Look for memory errors, races, bad barriers, unset reads and leaks"},
    {"--checks", "LIST", "Only for some of memory,race,sync,init,leak"},
    {"--debug", "", "Build with -g -G, and start gdb, or cuda-gdb on a real GPU"},
    {"--offload-arch", "LIST",
     "What to build for (default: the devices; all-major with --each-arch)", "--arch"},
    {"--flags", "WORDS", "More compiler flags, as in --flags '-DN=4 -lfoo'"},
    {"--json", "", "Print the table of --each-arch as JSON; the program prints to standard error"},
};

} // namespace

const Subcommand command = {
    .name = "run",
    .summary = "Build sources if needed, and run, check or debug the program",
    .operands = "PROGRAM|SOURCE...|FOLDER [-- ARGS]",
    .description = R"(
Runs a program, or first builds one from the sources named or all those in a folder.
The exit status is the program's; with --each-arch it is 1 if any run failed.)",
    .options = options,
    .example = "opencuda run --devices sm_80,sm_120 --check app.cu -- 1000",
    .passesOn = true,
    .run = buildAndStart,
};

} // namespace opencuda::run
