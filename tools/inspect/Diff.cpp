#include "driver/support/Errors.h"
#include "tools/binary/Names.h"
#include "tools/inspect/Comparison.h"
#include "tools/inspect/Inspect.h"
#include "tools/inspect/Summary.h"

#include <llvm/Support/JSON.h>

namespace opencuda::inspect {
namespace {

namespace json = llvm::json;
using llvm::Error;

constexpr Subcommand::Option options[] = {
    archOption,
    matchOption,
    {"--check", "", "Fail if a kernel needs more registers or stack, or spills more"},
    jsonOption,
};

std::string fromTo(const std::string &before, const std::string &after) {
  return before == after ? after : before + " -> " + after;
}

std::string growthText(Change<std::uint64_t> bytes) {
  return bytes.after < bytes.before ? "-" + sizeText(bytes.before - bytes.after)
                                    : "+" + sizeText(bytes.after - bytes.before);
}

llvm::StringRef statusOf(const KernelChange &change) {
  return !change.kernel.before ? "added" : !change.kernel.after ? "removed" : "changed";
}

void writeImages(llvm::raw_ostream &out, llvm::ArrayRef<ImageChange> images) {
  std::vector<Row> rows = {{"image", "count", "stored", "change"}};
  for (const ImageChange &image : images)
    rows.push_back({image.label,
                    fromTo(std::to_string(image.count.before), std::to_string(image.count.after)),
                    fromTo(sizeText(image.storedBytes.before), sizeText(image.storedBytes.after)),
                    growthText(image.storedBytes)});
  writeTable(out, "lrrr", rows);
}

void writeKernels(llvm::raw_ostream &out, llvm::ArrayRef<KernelChange> changes) {
  std::vector<Row> rows = {{"", "arch"}};
  for (const Figure &figure : figures)
    rows[0].push_back(figure.heading.str());
  rows[0].emplace_back("kernel");
  for (const KernelChange &change : changes) {
    const auto [before, after] = change.kernel;
    Row &row = rows.emplace_back(Row{statusOf(change).str(), change.arch});
    for (const Figure &figure : figures) {
      const auto cell = [&](const Kernel *kernel) {
        return kernel->*figure.field ? std::to_string(*(kernel->*figure.field)) : "?";
      };
      row.push_back(fromTo(cell(before ? before : after), cell(after ? after : before)));
    }
    row.push_back(change.name);
  }
  writeTable(out << "\n", "ll" + std::string(std::size(figures), 'r') + "l", rows);
}

void writeComparison(llvm::raw_ostream &out, const Comparison &comparison) {
  if (comparison.images.empty() && comparison.kernels.empty()) {
    out << "no change in sizes, registers or spills\n";
    return;
  }
  const Change<std::uint64_t> bytes = comparison.storedBytes;
  out << "GPU code: " << fromTo(sizeText(bytes.before), sizeText(bytes.after)) << " ("
      << growthText(bytes) << ")\n";
  if (!comparison.images.empty())
    writeImages(out, comparison.images);
  if (!comparison.kernels.empty())
    writeKernels(out, comparison.kernels);
  out << "  " << counted(comparison.sameKernels, "kernel") << " unchanged\n";
}

json::Value toValue(Change<std::uint64_t> change) {
  return json::Object{{"before", change.before}, {"after", change.after}};
}

json::Value toValue(const Kernel *kernel) {
  if (!kernel)
    return nullptr;
  json::Object object{{"name", asUnicode(kernel->name)}};
  for (const Figure &figure : figures)
    object[figure.jsonName] = kernel->*figure.field;
  return object;
}

void writeFields(json::OStream &out, const Comparison &comparison) {
  out.attribute("stored_bytes", toValue(comparison.storedBytes));
  out.attributeArray("images", [&] {
    for (const ImageChange &image : comparison.images)
      out.value(json::Object{{"image", image.label},
                             {"count", toValue(image.count)},
                             {"stored_bytes", toValue(image.storedBytes)}});
  });
  out.attributeArray("kernels", [&] {
    for (const KernelChange &change : comparison.kernels)
      out.value(json::Object{{"demangled", change.name},
                             {"arch", change.arch},
                             {"status", statusOf(change)},
                             {"grew", change.grew()},
                             {"before", toValue(change.kernel.before)},
                             {"after", toValue(change.kernel.after)}});
  });
  out.attribute("unchanged_kernels", comparison.sameKernels);
}

/// A build that was read only in part would show false changes.
Error checkWhole(const FileReport &file) {
  if (!file.error.empty())
    return failure(printable(file.path) + ": " + file.error);
  for (const FileReport &part : file.parts)
    if (Error error = checkWhole(part))
      return error;
  return Error::success();
}

llvm::Expected<int> runDiff(const Arguments &arguments) {
  if (arguments.operands.size() != 2)
    return usageError("diff compares two files\n  for example: opencuda diff old/app new/app");
  Request request = {.readsKernels = true};
  if (Error error = Filter::from(arguments).moveInto(request.filter))
    return error;
  std::vector<FileReport> builds;
  for (const std::string &path : arguments.operands)
    if (Error error = checkWhole(builds.emplace_back(survey(path, request))))
      return error;

  const Comparison comparison = compare(builds[0], builds[1]);
  if (comparison.storedBytes.before == 0 && comparison.storedBytes.after == 0)
    return failure("neither file has GPU code to compare");
  if (arguments.has("--json"))
    printJson(llvm::outs(), [&](json::OStream &out) { writeFields(out, comparison); });
  else
    writeComparison(llvm::outs(), comparison);
  const size_t grown = llvm::count_if(comparison.kernels, std::mem_fn(&KernelChange::grew));
  if (grown > 0 && arguments.has("--check"))
    return failure("registers, stack or spills grew in " + counted(grown, "kernel"));
  return 0;
}

} // namespace

const Subcommand diffCommand = {.name = "diff",
                                .summary = "Compare the GPU code of two builds",
                                .operands = "OLD NEW",
                                .description = R"(
Shows what changed in the size of the images, and in each kernel's registers,
memory, spills and code. It reads all that `opencuda inspect` does.

Exit status: 0 whether or not they differ; 1 a file cannot be read or fails
--check; 2 wrong usage.)",
                                .options = options,
                                .example = "opencuda diff old/app new/app",
                                .run = runDiff};

} // namespace opencuda::inspect
