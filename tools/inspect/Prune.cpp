#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "tools/binary/Names.h"
#include "tools/inspect/Inspect.h"
#include "tools/inspect/Pruning.h"
#include "tools/inspect/Summary.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>

namespace opencuda::inspect {
namespace {

namespace fs = llvm::sys::fs;
using llvm::Error;
using llvm::StringRef;
using Gpus = llvm::ArrayRef<Gpu>;

constexpr Subcommand::Option options[] = {
    {"--keep", "GPUS", "The architectures, products or fleet file to keep code for"},
    {"--no-ptx", "", "Drop the PTX too, wherever a cubin serves"},
    {"--out", "FILE", "The file to write", "-o"},
    jsonOption,
};

struct Size {
  std::uint64_t bytes = 0;
  size_t images = 0;
};

struct Pruned {
  std::string bytes;
  Size before;
  Size after;
};

Size measure(StringRef file, const Contents &contents) {
  Size size = {.bytes = file.size()};
  for (const Module &module : contents.modules)
    size.images += module.entries.size();
  return size;
}

/// A GPU that nothing serves is a mistake. A module that lacks one did not run on it before either.
Error checkCoverage(const Contents &contents, Gpus gpus) {
  if (contents.modules.empty())
    return failure("it has no GPU code");
  for (const Gpu &gpu : gpus) {
    std::vector<size_t> lacking;
    size_t serving = 0;
    for (const auto &[index, module] : llvm::enumerate(contents.modules))
      if (!module.empty && imagesToKeep(module, gpu).empty())
        lacking.push_back(index);
      else
        serving += !module.empty;
    if (lacking.empty())
      continue;
    const std::string example =
        moduleName(contents, lacking[0]) + " holds: " + holdings(contents.modules[lacking[0]]);
    const std::string wanted = (gpu.wantsCubin ? "image for " : "PTX for ") + gpu.label();
    if (serving == 0)
      return failure("it has no " + llvm::Twine(wanted) + "\n  " + example);
    warn("there is no " + llvm::Twine(wanted) + " in " + counted(lacking.size(), "module") +
         "\n  " + example);
  }
  return Error::success();
}

llvm::Expected<Pruned> pruneAt(const std::string &path, Gpus gpus) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return llvm::errorCodeToError(file.getError());
  const llvm::MemoryBufferRef input = **file;
  auto before = readContents(std::move(*file));
  if (!before)
    return before.takeError();
  for (Module &module : before->modules)
    if (Error error = probe(module))
      return error;
  if (Error error = checkCoverage(*before, gpus))
    return error;
  Pruned pruned = {.before = measure(input.getBuffer(), *before)};
  if (Error error = pruneFile(input, gpus).moveInto(pruned.bytes))
    return error;
  auto after = readContents(llvm::MemoryBuffer::getMemBuffer(pruned.bytes, path));
  if (!after)
    return failure("the result would not be valid: " + toString(after.takeError()));
  pruned.after = measure(pruned.bytes, *after);
  return pruned;
}

void printResult(const std::string &path, const Pruned &pruned, bool asJson) {
  const auto toValue = [](Size size) {
    return llvm::json::Object{{"bytes", size.bytes}, {"images", size.images}};
  };
  if (asJson)
    return printJson(llvm::outs(), [&](llvm::json::OStream &out) {
      out.attribute("path", asUnicode(path));
      out.attribute("before", toValue(pruned.before));
      out.attribute("after", toValue(pruned.after));
    });
  llvm::outs() << printable(path) << ": kept " << pruned.after.images << " of "
               << counted(pruned.before.images, "image") << ", " << sizeText(pruned.before.bytes)
               << " -> " << sizeText(pruned.after.bytes) << "\n";
}

llvm::Expected<int> runPrune(const Arguments &arguments) {
  const auto output = arguments.value("--out");
  if (arguments.operands.size() != 1 || !output || !arguments.has("--keep"))
    return usageError("prune needs one file, --keep and -o\n  for example: " +
                      pruneCommand.example);
  const std::string &input = arguments.operands.front();
  if (fs::equivalent(input, *output) || *output == "-")
    return usageError("-o must name another file than '" + input + "', which prune never changes");
  auto gpus = parseGpus(arguments.values("--keep"));
  if (!gpus)
    return gpus.takeError();
  for (Gpu &gpu : *gpus)
    gpu.wantsPtx &= !arguments.has("--no-ptx") || !gpu.wantsCubin;

  auto pruned = pruneAt(input, *gpus);
  if (!pruned)
    return failure(printable(input) + ": " + toString(pruned.takeError()));
  if (Error error = writeFile(*output, pruned->bytes, fs::can_execute(input)))
    return error;
  printResult(*output, *pruned, arguments.has("--json"));
  return 0;
}

} // namespace

const Subcommand pruneCommand = {.name = "prune",
                                 .summary =
                                     "Copy a file without the GPU code that some GPUs do not need",
                                 .operands = "FILE",
                                 .description = R"(
Keeps, in each module, the cubin that each GPU would choose and the PTX that
would stand in for it. 90-real keeps no PTX, and compute_90 no cubin.

It takes objects, archives and fatbins from any compiler, and programs and
shared libraries built with OpenCUDA. The input is never changed.)",
                                 .options = options,
                                 .example = "opencuda prune app --keep sm_80,H100 -o app-small",
                                 .run = runPrune};

} // namespace opencuda::inspect
