#include "driver/inspect/Inspect.h"

#include "driver/inspect/Report.h"
#include "driver/options/ArchList.h"
#include "driver/support/Errors.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::inspect {
namespace {

using llvm::Error;
using llvm::StringRef;

constexpr StringRef help = R"(Usage: opencuda inspect [options] FILE...

Lists the GPU code in executables, shared libraries, objects, archives, fatbins,
cubins and PTX files.

Options:
  --kernels       Also list each image's kernels, with their registers and memory
  --require LIST  Check that each file would run on each of these GPUs
  --json          Print JSON, and nothing else, on standard output
  -h, --help      Print this text

Exit status: 0 fine; 1 a file cannot be read or fails --require; 2 wrong usage.

Example:
  opencuda inspect app --require sm_86,sm_120
)";

struct Options {
  std::vector<std::string> paths;
  std::set<targets::Arch> required;
  bool kernels = false;
  bool json = false;
  bool help = false;
};

constexpr std::pair<StringRef, bool Options::*> switches[] = {
    {"--kernels", &Options::kernels},
    {"--json", &Options::json},
    {"--help", &Options::help},
    {"-h", &Options::help},
};

Error addRequired(Options &options, StringRef list) {
  const std::vector<StringRef> items = splitArchList(list);
  if (items.empty())
    return usageError("--require needs a list of GPUs\n  for example: --require sm_86,sm_120");
  for (const StringRef item : items) {
    auto arch = parseArch(item);
    if (!arch)
      return arch.takeError();
    // A suffix belongs to an image; the GPU has none.
    options.required.insert({arch->sm});
  }
  return Error::success();
}

Error takeOption(Options &options, StringRef option, llvm::ArrayRef<const char *> &rest) {
  if (option == "--require")
    return addRequired(options, rest.empty() ? "" : rest.consume_front());
  if (option.consume_front("--require="))
    return addRequired(options, option);
  if (option == "--") {
    llvm::append_range(options.paths, std::exchange(rest, {}));
    return Error::success();
  }
  for (const auto &[name, field] : switches)
    if (option == name) {
      options.*field = true;
      return Error::success();
    }
  return usageError("unknown option '" + option + "'\n  see: opencuda inspect --help");
}

llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> args) {
  Options options;
  while (!args.empty()) {
    const StringRef arg = args.consume_front();
    if (!arg.starts_with("-"))
      options.paths.push_back(arg.str());
    else if (Error error = takeOption(options, arg, args))
      return error;
  }
  if (options.paths.empty() && !options.help)
    return usageError("no file to inspect\n  for example: opencuda inspect a.out");
  return options;
}

/// One image that cannot be read does not hide the kernels of the others.
Error addKernels(Contents &contents) {
  std::string firstFailure;
  for (Module &module : contents.modules)
    for (Entry &entry : module.entries) {
      if (auto kernels = readKernels(entry))
        entry.kernels = std::move(*kernels);
      else if (std::string message = toString(kernels.takeError()); firstFailure.empty())
        firstFailure = std::move(message);
    }
  return firstFailure.empty() ? Error::success() : failure(firstFailure);
}

Error fillReport(FileReport &report, const Options &options) {
  if (Error error = readContentsOf(report.path).moveInto(report.contents))
    return error;
  for (const targets::Arch gpu : options.required)
    report.verdicts.push_back(judge(*report.contents, gpu));
  return options.kernels ? addKernels(*report.contents) : Error::success();
}

/// Says on standard error what made the file fail, and returns the exit status.
int conclude(const FileReport &file) {
  llvm::outs().flush();
  int status = file.error.empty() ? 0 : report(failure(file.path + ": " + file.error));
  for (const Verdict &verdict : file.verdicts)
    if (!verdict.runs())
      status = report(failure(file.path + " would not run on " + verdict.gpu.name()));
  return status;
}

} // namespace

int run(llvm::ArrayRef<const char *> args) {
  auto options = parseOptions(args);
  if (!options)
    return report(options.takeError());
  if (options->help) {
    llvm::outs() << help;
    return 0;
  }

  int status = 0;
  std::vector<FileReport> reports;
  llvm::ListSeparator blankLine("\n");
  for (const std::string &path : options->paths) {
    FileReport file = {.path = path};
    file.error = toString(fillReport(file, *options));
    if (!options->json && file.contents)
      writeText(llvm::outs() << blankLine, file);
    status = std::max(status, conclude(file));
    if (options->json)
      reports.push_back(std::move(file));
  }
  if (options->json)
    writeJson(llvm::outs(), reports);
  return status;
}

} // namespace opencuda::inspect
