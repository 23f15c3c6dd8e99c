#include "tools/inspect/Inspect.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "tools/binary/Names.h"
#include "tools/inspect/Report.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace opencuda::inspect {
namespace {

using llvm::Error;
using llvm::StringRef;

constexpr Subcommand::Option options[] = {
    {"--kernels", "", "Also list each image's kernels, with their registers and memory"},
    {"--sizes", "", "Also show the size by architecture and the largest kernels"},
    {"--top", "N", "Show the N largest kernels and files (10; 0 for all)"},
    {"--ptx", "", "Print the PTX instead"},
    {"--sass", "", "Print the cubins' machine code instead, through nvdisasm"},
    archOption,
    matchOption,
    {"--require", "GPUS", "Check that it runs on these architectures, products or fleet file"},
    {"--no-libraries", "", "Do not check the shared libraries that a file loads"},
    {"--dispatches", "GLOB", "Files so named choose among their own modules, as cuBLAS does"},
    {"--html", "FILE", "Also write the report as one web page"},
    jsonOption,
};

/// What makes a report, and cannot be mixed with code.
constexpr StringRef reportOptions[] = {"--kernels", "--sizes", "--require", "--html", "--json"};

bool printsCode(const Arguments &arguments) {
  return arguments.has("--ptx") || arguments.has("--sass");
}

Error checkUsage(const Arguments &arguments) {
  if (arguments.operands.empty())
    return usageError("no file to inspect\n  for example: opencuda inspect a.out");
  for (const StringRef option : reportOptions)
    if (printsCode(arguments) && arguments.has(option))
      return usageError("--ptx and --sass print code alone, and do not go with " + option);
  const auto page = arguments.value("--html");
  if (!page)
    return Error::success();
  // With the page's name left out, a file to inspect or a fleet file would be taken for it.
  const std::string existing =
      llvm::sys::fs::is_regular_file(*page) ? expectedToOptional(readFile(*page)).value_or("") : "";
  if (!existing.empty() && !existing.starts_with("<") &&
      !StringRef(*page).contains_insensitive(".htm"))
    return usageError("--html would overwrite '" + *page + "', which is not a web page");
  return Error::success();
}

llvm::Expected<Request> parseRequest(const Arguments &arguments) {
  Request request = {.followLibraries = !arguments.has("--no-libraries"),
                     .kernels = arguments.has("--kernels"),
                     .sizes = arguments.has("--sizes")};
  request.readsKernels = request.kernels || request.sizes || arguments.has("--html");
  // Alone, these two can only mean a list of kernels.
  if (!request.readsKernels && !printsCode(arguments))
    request.readsKernels = request.kernels = arguments.has("--arch") || arguments.has("--match");
  if (const auto top = arguments.value("--top"); top && !llvm::to_integer(*top, request.top, 10))
    return usageError("--top needs a number, not '" + *top + "'");
  if (request.top == 0)
    request.top = SIZE_MAX;
  for (const auto &[name, value] : arguments.options) {
    if (name != "--dispatches")
      continue;
    auto glob = llvm::GlobPattern::create(value);
    if (!glob)
      return usageError("--dispatches " + value + ": " + toString(glob.takeError()));
    request.dispatchers.push_back(std::move(*glob));
  }
  if (Error error = Filter::from(arguments).moveInto(request.filter))
    return error;
  if (Error error = parseGpus(arguments.values("--require")).moveInto(request.gpus))
    return error;
  return request;
}

int complain(const FileReport &file, const llvm::Twine &message) {
  llvm::outs().flush();
  return report(failure(printable(file.path) + message));
}

/// Says on standard error what made the file fail, and returns the exit status.
int conclude(const FileReport &file) {
  int status = file.error.empty() ? 0 : complain(file, ": " + file.error);
  for (const FileReport &part : file.parts)
    if (!part.error.empty())
      status = complain(part, ": " + part.error);
  for (const Verdict &verdict : file.verdicts)
    if (const Gpu &gpu = verdict.gpu; !verdict.runs())
      status = complain(
          file, " would not run on " + gpu.label() +
                    (gpu.driverBranch ? " with driver r" + std::to_string(*gpu.driverBranch) : ""));
  return status;
}

int showCode(const FileReport &file, const Arguments &arguments, const Filter &filter) {
  int status = 0;
  for (const auto &[option, kind] : {std::pair("--ptx", Kind::Ptx), {"--sass", Kind::Cubin}})
    if (arguments.has(option))
      if (Error error = printCode(file, kind, filter))
        status = complain(file, ": " + toString(std::move(error)));
  return status;
}

llvm::Expected<int> runInspect(const Arguments &arguments) {
  if (Error error = checkUsage(arguments))
    return error;
  auto request = parseRequest(arguments);
  if (!request)
    return request.takeError();

  int status = 0;
  std::vector<FileReport> reports;
  llvm::ListSeparator blankLine("\n");
  for (const std::string &path : arguments.operands) {
    FileReport file = survey(path, *request);
    if (file.contents && printsCode(arguments))
      status |= showCode(file, arguments, request->filter);
    else if (file.contents && !arguments.has("--json"))
      writeText(llvm::outs() << blankLine, file, *request);
    status |= conclude(file);
    if (arguments.has("--json") || arguments.has("--html"))
      reports.push_back(std::move(file));
  }
  if (arguments.has("--json"))
    writeJson(llvm::outs(), reports, *request);
  if (const auto path = arguments.value("--html")) {
    std::string page;
    llvm::raw_string_ostream out(page);
    writeHtml(out, reports, *request);
    llvm::outs().flush();
    if (Error error = writeFile(*path, page))
      return error;
  }
  return status;
}

} // namespace

const Subcommand inspectCommand = {
    .name = "inspect",
    .summary = "List the GPU code in a file, and check which GPUs it runs on",
    .operands = "FILE...",
    .description = R"(
Lists the GPU code in executables, shared libraries, objects, archives, Python
wheels, folders, fatbins, cubins and PTX files, from OpenCUDA, nvcc or Clang.

A fleet file is what this writes, also after a spreadsheet has saved it:
  nvidia-smi --query-gpu=name,compute_cap,driver_version --format=csv

Exit status: 0 fine; 1 a file cannot be read or fails --require; 2 wrong usage.)",
    .options = options,
    .example = "opencuda inspect app --require 'sm_86,H100,RTX 5090'",
    .run = runInspect};

} // namespace opencuda::inspect
