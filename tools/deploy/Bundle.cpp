// `opencuda bundle`. The folder is filled under another name, so that a failure leaves no half of
// it.
#include "driver/support/Errors.h"
#include "tools/deploy/BundleContents.h"
#include "tools/deploy/Subcommands.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <unistd.h>

#include <filesystem>

namespace opencuda::deploy {
namespace {

namespace fs = std::filesystem;
using llvm::Error;

Error refusal(const fs::path &folder, const llvm::Twine &why) {
  return failure("will not replace '" + folder.string() + "': " + why +
                 "\n  name a new folder with -o");
}

/// It may be absent, empty, or an earlier bundle to which nothing was added.
Error checkReplaceable(const fs::path &folder) {
  std::error_code error;
  if (!fs::exists(folder, error))
    return Error::success();
  if (!fs::is_directory(folder, error))
    return refusal(folder, "it is not a folder");
  if (fs::equivalent(folder, ".", error))
    return refusal(folder, "it is the current folder");
  if (fs::is_empty(folder, error))
    return Error::success();
  if (!fs::exists(folder / manifestName, error))
    return refusal(folder, "it is neither empty nor a bundle");
  auto listed = listedFiles(folder.string());
  if (!listed)
    return refusal(folder, toString(listed.takeError()));
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string path = entry->path().lexically_relative(folder);
    if (!fs::is_directory(entry->symlink_status(error)) && !llvm::is_contained(*listed, path))
      return refusal(folder, "it holds '" + path + "', which is not part of the bundle");
  }
  return error ? refusal(folder, error.message()) : Error::success();
}

llvm::Expected<BundleSummary> makeBundle(const BundleRequest &request, const std::string &output) {
  std::error_code error;
  const auto cannotWrite = [&] {
    return failure("cannot write '" + output + "': " + error.message());
  };
  fs::path folder = fs::weakly_canonical(fs::absolute(output, error), error);
  if (error)
    return cannotWrite();
  if (!folder.has_filename())
    folder = folder.parent_path();
  if (Error refused = checkReplaceable(folder))
    return refused;

  const fs::path partial = folder.string() + ".partial" + std::to_string(getpid());
  if (!fs::create_directories(partial, error))
    return error ? cannotWrite() : refusal(partial, "it is in the way");
  const llvm::scope_exit removePartial([&] { fs::remove_all(partial, error); });
  auto summary = writeBundle(request, partial.string());
  if (!summary)
    return summary;
  fs::remove_all(folder, error);
  if (!error)
    fs::rename(partial, folder, error);
  if (error)
    return cannotWrite();
  return summary;
}

llvm::Expected<int> run(const Arguments &arguments) {
  const std::string output = arguments.value("--out").value_or("");
  if (arguments.operands.size() != 1 || output.empty())
    return usageError(
        "bundle takes one program and a folder\n  for example: opencuda bundle app -o dist");
  auto summary = makeBundle({.program = arguments.operands.front(),
                             .plugins = arguments.values("--library"),
                             .excluded = arguments.values("--exclude"),
                             .withVirtual = arguments.has("--with-virtual")},
                            output);
  if (!summary)
    return summary.takeError();
  if (arguments.has("--json"))
    llvm::outs() << summary->manifest;
  else
    llvm::outs() << llvm::formatv("{0}: {1} libraries, {2:f1} MB in all\nIt needs {3}.\n",
                                  (fs::path(output) / summary->launcher).string(),
                                  summary->libraries, static_cast<double>(summary->bytes) / 1e6,
                                  llvm::join(summary->needs, ", "));
  return 0;
}

constexpr Subcommand::Option options[] = {
    {"--out", "FOLDER", "Where to put it: a new or empty folder, or an earlier bundle", "-o"},
    {"--with-virtual", "", "Add the virtual GPU, so that it also runs without a real one"},
    {"--library", "FILE", "Add a library that the program opens with dlopen"},
    {"--exclude", "PATTERN", "Leave out libraries that the target has, such as 'libmpi*'"},
    jsonOption,
};

} // namespace

const Subcommand bundleCommand = {
    .name = "bundle",
    .summary = "Pack a program with its libraries, to run where nothing is installed",
    .operands = "PROGRAM",
    .description = R"(
Makes a folder that can be moved anywhere: FOLDER/bin/PROGRAM, and all that it needs
but the C library and NVIDIA's driver. --json prints its manifest.)",
    .options = options,
    .example = "opencuda bundle app -o dist && dist/bin/app",
    .run = run,
};

} // namespace opencuda::deploy
