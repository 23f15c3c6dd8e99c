#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "tools/binary/Names.h"
#include "tools/inspect/Inspect.h"
#include "tools/inspect/Summary.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

namespace opencuda::inspect {
namespace {

using llvm::Error;
using llvm::StringRef;

constexpr Subcommand::Option options[] = {
    {"--out", "FOLDER", "Where to write them (the current folder)", "-o"},
    {"--kind", "KIND", "Take only cubin, ptx, bitcode or lto-ir images"},
    archOption,
    {matchOption.name, matchOption.value,
     "Take only the images with a kernel whose name has this text"},
    jsonOption,
};

constexpr std::pair<Kind, StringRef> extensions[] = {
    {Kind::Cubin, "cubin"}, {Kind::Ptx, "ptx"}, {Kind::Bitcode, "bc"}, {Kind::LtoIr, "ltoir"}};

llvm::Expected<std::vector<Kind>> parseKinds(const Arguments &arguments) {
  std::vector<Kind> kinds;
  for (const std::string &name : arguments.values("--kind")) {
    const auto *row = llvm::find_if(
        extensions, [&](const auto &row) { return kindName(row.first).equals_insensitive(name); });
    if (row == std::end(extensions))
      return usageError("unknown kind '" + name +
                        "'\n  the kinds are cubin, ptx, bitcode and lto-ir");
    kinds.push_back(row->first);
  }
  return kinds;
}

struct Extraction {
  std::string folder;
  std::vector<Kind> kinds;
  Filter filter;
  llvm::StringMap<unsigned> namesUsed;
  llvm::json::Array written;
  std::vector<std::string> paths;

  /// No name from within the file is used, so nothing can land outside the folder.
  std::string pathFor(StringRef source, size_t module, const Entry &entry) {
    const StringRef extension =
        std::ranges::find(extensions, entry.kind(), &std::pair<Kind, StringRef>::first)->second;
    std::string stem = (llvm::sys::path::filename(source) + "." + llvm::Twine(module) + "." +
                        entry.image.arch.name())
                           .str();
    if (const unsigned repeat = namesUsed[stem + extension.str()]++)
      stem += "-" + std::to_string(repeat + 1);
    return joinPath(folder, stem + "." + extension);
  }

  Error add(const FileReport &file, size_t module, const Entry &entry) {
    auto selected =
        kinds.empty() || llvm::is_contained(kinds, entry.kind()) ? filter.selects(entry) : false;
    if (!selected || !*selected)
      return selected.takeError();
    auto bytes = entry.bytes();
    if (!bytes)
      return bytes.takeError();
    if (const std::error_code error = llvm::sys::fs::create_directories(folder))
      return failure("cannot make '" + folder + "': " + error.message());
    const std::string path = pathFor(file.path, module, entry);
    if (Error error = writeFile(path, *bytes))
      return error;
    paths.push_back(path);
    written.push_back(llvm::json::Object{{"path", asUnicode(path)},
                                         {"from", asUnicode(file.path)},
                                         {"module", module},
                                         {"kind", kindName(entry.kind())},
                                         {"arch", entry.image.arch.name()},
                                         {"bytes", bytes->size()}});
    return Error::success();
  }

  /// One image that cannot be read does not hold back the others.
  int add(const FileReport &file) {
    const auto complain = [&](const std::string &message) {
      return message.empty() ? 0 : report(failure(printable(file.path) + ": " + message));
    };
    int status = file.contents ? 0 : complain(file.error);
    if (file.contents)
      for (const auto &[index, module] : llvm::enumerate(file.contents->modules))
        for (const Entry &entry : module.entries)
          status |= complain(toString(add(file, index, entry)));
    for (const FileReport &part : file.parts)
      status |= add(part);
    return status;
  }
};

llvm::Expected<int> runExtract(const Arguments &arguments) {
  if (arguments.operands.empty())
    return usageError(
        "no file to take images from\n  for example: opencuda extract a.out -o images");
  Extraction extraction = {.folder = arguments.value("--out").value_or(".")};
  if (Error error = parseKinds(arguments).moveInto(extraction.kinds))
    return error;
  if (Error error = Filter::from(arguments).moveInto(extraction.filter))
    return error;
  int status = 0;
  for (const std::string &path : arguments.operands)
    status |= extraction.add(survey(path, {}));
  if (arguments.has("--json"))
    printJson(llvm::outs(), [&](llvm::json::OStream &out) {
      out.attribute("written", std::move(extraction.written));
    });
  else
    for (const std::string &path : extraction.paths)
      llvm::outs() << printable(path) << "\n";
  if (extraction.paths.empty() && status == 0)
    return failure("there is no such image to extract\n  opencuda inspect lists what there is");
  return status;
}

} // namespace

const Subcommand extractCommand = {.name = "extract",
                                   .summary = "Write a file's GPU images as files of their own",
                                   .operands = "FILE...",
                                   .description = R"(
Writes each image, decompressed, as FILE.MODULE.ARCH.cubin, .ptx, .bc or .ltoir,
and prints the names. It reads all that `opencuda inspect` does.)",
                                   .options = options,
                                   .example = "opencuda extract app --arch sm_90 -o images",
                                   .run = runExtract};

} // namespace opencuda::inspect
