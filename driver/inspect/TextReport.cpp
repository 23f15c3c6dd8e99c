#include "driver/inspect/Report.h"

#include "targets/Processor.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

namespace opencuda::inspect {
namespace {

using Row = std::vector<std::string>;

constexpr size_t missingModulesShown = 5;

/// `alignments` has an 'l' or an 'r' for each column.
void writeTable(llvm::raw_ostream &out, llvm::StringRef alignments, llvm::ArrayRef<Row> rows) {
  std::vector<size_t> widths(alignments.size());
  for (const Row &row : rows)
    for (const auto &[width, cell] : llvm::zip(widths, row))
      width = std::max(width, cell.size());
  for (const Row &row : rows) {
    std::string line;
    for (const auto &[alignment, width, cell] : llvm::zip(alignments, widths, row)) {
      const std::string padding(width - cell.size(), ' ');
      line.append("  ").append(alignment == 'l' ? cell + padding : padding + cell);
    }
    out << llvm::StringRef(line).rtrim() << "\n";
  }
}

std::string sizeText(std::uint64_t bytes) {
  if (bytes < 1024)
    return std::to_string(bytes) + " B";
  const bool large = bytes >= 1 << 20;
  return llvm::formatv("{0:f1} {1}", bytes / (large ? 1048576.0 : 1024.0), large ? "MiB" : "KiB");
}

std::string counted(size_t count, const char *noun) {
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string driverCell(std::optional<targets::CudaVersion> driver) {
  return driver ? targets::driverText(*driver) : "-";
}

std::string runsOnText(const Entry &entry) {
  if (entry.image.virtualOnly)
    return "the virtual GPU only";
  for (const image::Image &candidate : entry.candidates)
    if (candidate.kind == image::Kind::Ptx && candidate.arch.suffix == targets::Suffix::None)
      return candidate.arch.name() + " and later";
  std::vector<std::string> names;
  // An image for a GPU that is not in our tables still runs on that GPU.
  if (!targets::findProcessor(entry.image.arch.sm))
    names.push_back(targets::Arch{entry.image.arch.sm}.name());
  for (const unsigned sm : entry.runsOn())
    names.push_back(targets::Arch{sm}.name());
  return llvm::join(names, ", ") + (names.size() == 1 ? " only" : "");
}

/// The entries of all modules that share a row of the summary.
struct Group {
  /// The one that asks most of the driver.
  const Entry *example = nullptr;
  size_t count = 0;
  std::uint64_t bytes = 0;
  std::uint64_t storedBytes = 0;

  void add(const Entry &entry) {
    if (!example || std::pair(entry.oldestDriver(), entry.image.ptxVersion) >
                        std::pair(example->oldestDriver(), example->image.ptxVersion))
      example = &entry;
    ++count;
    bytes += entry.image.size;
    storedBytes += entry.storedBytes();
  }

  Row row() const {
    const image::Image &image = example->image;
    const bool isPtx = example->kind() == Kind::Ptx;
    return {example->label(),
            std::string(image::modelName(image.model)),
            std::to_string(count),
            sizeText(bytes),
            sizeText(storedBytes),
            isPtx ? image.ptxVersion.text() : "-",
            driverCell(example->oldestDriver()),
            runsOnText(*example)};
  }
};

void writeSummary(llvm::raw_ostream &out, const Contents &contents) {
  std::map<std::tuple<image::Model, Kind, targets::Arch, bool>, Group> groups;
  std::map<targets::Arch, std::uint64_t> storedByArch;
  Group all;
  for (const Module &module : contents.modules)
    for (const Entry &entry : module.entries) {
      const image::Image &image = entry.image;
      groups[{image.model, entry.kind(), image.arch, image.virtualOnly}].add(entry);
      storedByArch[image.arch] += entry.storedBytes();
      all.add(entry);
    }
  out << counted(all.count, "image") << " in " << counted(contents.modules.size(), "module") << ", "
      << sizeText(all.storedBytes) << "\n";

  std::vector<Row> rows = {
      {"image", "model", "count", "size", "stored", "ISA", "oldest driver", "runs on"}};
  for (const auto &[key, group] : groups)
    rows.push_back(group.row());
  writeTable(out, "llrrrlll", rows);

  if (storedByArch.size() == 1 || storedByArch.size() == groups.size())
    return;
  out << "  stored per architecture: ";
  llvm::ListSeparator comma;
  for (const auto &[arch, bytes] : storedByArch)
    out << comma << arch.name() << " " << sizeText(bytes);
  out << "\n";
}

std::string moduleName(const Contents &contents, size_t index) {
  const std::string &member = contents.modules[index].member;
  return "module " + std::to_string(index) + (member.empty() ? "" : " (" + member + ")");
}

void writeKernels(llvm::raw_ostream &out, const Entry &entry) {
  const auto cell = [](std::optional<std::uint64_t> value) {
    return value ? std::to_string(*value) : "?";
  };
  std::vector<Row> rows = {{"", "registers", "shared", "constant", "stack", "code", "kernel"}};
  for (const Kernel &kernel : *entry.kernels) {
    if (entry.kind() == Kind::Cubin)
      rows.push_back({"", cell(kernel.registers), cell(kernel.sharedBytes),
                      cell(kernel.constantBytes), cell(kernel.stackBytes), cell(kernel.codeBytes),
                      llvm::demangle(kernel.name)});
    else
      out << "    " << llvm::demangle(kernel.name) << "\n";
  }
  if (rows.size() > 1)
    writeTable(out, "lrrrrrl", rows);
}

void writeAllKernels(llvm::raw_ostream &out, const Contents &contents) {
  for (const auto &[index, module] : llvm::enumerate(contents.modules))
    for (const Entry &entry : module.entries) {
      if (!entry.kernels)
        continue;
      out << "\n  " << entry.label();
      if (contents.modules.size() > 1)
        out << " in " << moduleName(contents, index);
      out << ": " << counted(entry.kernels->size(), "kernel") << "\n";
      writeKernels(out, entry);
    }
}

/// A linked file does not name its modules' sources, so a kernel stands in.
void writeMissingModule(llvm::raw_ostream &out, const Contents &contents, size_t index) {
  const Module &module = contents.modules[index];
  out << "    " << moduleName(contents, index);
  if (const auto kernels = expectedToOptional(readKernels(module.entries.front()));
      kernels && !kernels->empty())
    out << ", with " << llvm::demangle(kernels->front().name) << ",";
  out << " holds: ";
  llvm::ListSeparator comma;
  for (const Entry &entry : module.entries)
    out << comma << entry.label() << (entry.image.virtualOnly ? " (virtual GPU only)" : "");
  out << "\n";
}

void writeVerdict(llvm::raw_ostream &out, const Contents &contents, const Verdict &verdict) {
  out << "  " << verdict.gpu.name() << ": ";
  if (verdict.runs()) {
    out << "runs, from " << llvm::join(verdict.chosen, ", ");
    if (verdict.driver)
      out << ", with driver " << driverCell(verdict.driver) << " or later";
    if (verdict.oldestDriver && verdict.oldestDriver < verdict.driver)
      out << "; other images serve from " << driverCell(verdict.oldestDriver);
    out << "\n";
    return;
  }
  out << "does not run: no image";
  if (contents.modules.size() > 1)
    out << " in " << verdict.missing.size() << " of " << contents.modules.size() << " modules";
  out << "\n";
  for (const size_t index : llvm::ArrayRef(verdict.missing).take_front(missingModulesShown))
    writeMissingModule(out, contents, index);
  if (verdict.missing.size() > missingModulesShown)
    out << "    and " << verdict.missing.size() - missingModulesShown << " more\n";
  if (!verdict.missing.empty())
    out << "    add " << verdict.gpu.name() << " to --offload-arch and rebuild\n";
}

} // namespace

void writeText(llvm::raw_ostream &out, const FileReport &report) {
  const Contents &contents = *report.contents;
  out << report.path << ": ";
  if (contents.modules.empty())
    out << "no GPU code\n";
  else
    writeSummary(out, contents);
  writeAllKernels(out, contents);
  if (!report.verdicts.empty())
    out << "\n";
  for (const Verdict &verdict : report.verdicts)
    writeVerdict(out, contents, verdict);
}

} // namespace opencuda::inspect
