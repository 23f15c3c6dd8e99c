#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Process.h"
#include "tools/binary/Names.h"
#include "tools/command/Tools.h"
#include "tools/inspect/Summary.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::inspect {
namespace {

using llvm::Error;

llvm::Expected<std::string> findDisassembler() {
  if (auto path = findTool("nvdisasm"))
    return *path;
  return failure("--sass needs NVIDIA's nvdisasm, which is neither on the PATH nor in the toolkit"
                 "\n  conda-forge has it as cuda-nvdisasm");
}

llvm::Expected<std::string> matchingSymbols(const Entry &entry, const Filter &filter) {
  auto kernels = filter.kernelsOf(entry);
  if (!kernels)
    return kernels.takeError();
  std::vector<std::string> numbers;
  for (const Kernel &kernel : *kernels)
    numbers.push_back(std::to_string(kernel.symbol));
  return llvm::join(numbers, ",");
}

Error printSass(const Entry &entry, llvm::StringRef cubin, const Filter &filter) {
  Command command = {"", "--print-code"};
  if (Error error = findDisassembler().moveInto(command.front()))
    return error;
  if (!filter.match.empty()) {
    command.emplace_back("--cuda-function-index");
    if (Error error = matchingSymbols(entry, filter).moveInto(command.emplace_back()))
      return error;
  }
  auto scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  command.push_back(joinPath(scratch->path(), "image.cubin"));
  if (Error error = writeFile(command.back(), cubin))
    return error;
  llvm::outs().flush();
  auto status = runCommand(command);
  if (!status)
    return status.takeError();
  return *status == 0 ? Error::success()
                      : entry.blame("nvdisasm refused it\n  --arch leaves out other architectures");
}

Error printImage(const Entry &entry, const Filter &filter) {
  auto bytes = entry.bytes();
  if (!bytes)
    return bytes.takeError();
  if (entry.kind() == Kind::Cubin)
    return printSass(entry, *bytes, filter);
  // The text is the file's, and must not drive the terminal.
  std::ranges::replace(*bytes, '\x1b', '?');
  llvm::outs() << *bytes << "\n";
  return Error::success();
}

} // namespace

Error printCode(const FileReport &report, Kind kind, const Filter &filter) {
  size_t printed = 0;
  for (const FileReport *file : filesOf(report))
    for (const auto &[index, module] : llvm::enumerate(file->contents->modules))
      for (const Entry &entry : module.entries) {
        auto selected = entry.kind() == kind ? filter.selects(entry) : false;
        if (!selected)
          return selected.takeError();
        if (!*selected)
          continue;
        llvm::outs() << "// " << printable(file->path) << ": " << entry.label() << " in "
                     << moduleName(*file->contents, index) << "\n";
        if (Error error = printImage(entry, filter))
          return error;
        ++printed;
      }
  if (printed > 0)
    return Error::success();
  return failure(
      llvm::Twine("it has no ") + (kind == Kind::Ptx ? "PTX" : "cubin") +
      (filter.archs.empty() && filter.match.empty() ? "" : " that --arch and --match select"));
}

} // namespace opencuda::inspect
