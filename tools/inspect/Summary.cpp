#include "tools/inspect/Summary.h"

#include "targets/Processor.h"
#include "tools/binary/Names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

namespace opencuda::inspect {
namespace {

constexpr size_t failuresShown = 5;

template <typename Visit> void forEachEntry(const FileReport &report, Visit visit) {
  for (const FileReport *file : filesOf(report))
    for (const Module &module : file->contents->modules)
      for (const Entry &entry : module.entries)
        visit(*file, module, entry);
}

std::string driverCell(std::optional<targets::CudaVersion> driver) {
  return driver ? targets::driverText(*driver) : "-";
}

std::string runsOnText(const Entry &entry) {
  if (entry.kind() == Kind::LtoIr)
    return "what nvcc links it for";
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

void add(Share &share, std::uint64_t bytes) {
  share.bytes += bytes;
  ++share.images;
}

template <typename Key, typename Name>
std::vector<Share> named(const std::map<Key, Share> &byKey, Name name) {
  std::vector<Share> shares;
  shares.reserve(byKey.size());
  for (const auto &[key, share] : byKey)
    shares.push_back({printable(std::invoke(name, key)), share.bytes, share.images});
  return shares;
}

std::vector<Share> largestFirst(std::vector<Share> shares) {
  llvm::sort(shares, [](const Share &a, const Share &b) {
    return std::tie(b.bytes, a.name) < std::tie(a.bytes, b.name);
  });
  return shares;
}

std::string neededDrivers(const Verdict &verdict) {
  std::string text = driverCell(verdict.driverNeeded ? verdict.driverNeeded : verdict.driver);
  if (verdict.oldestDriver && verdict.oldestDriver < verdict.driver)
    text += "; other images serve from " + driverCell(verdict.oldestDriver);
  return text;
}

void dropBlankColumns(Table &table) {
  for (size_t column = table.alignments.size(); column-- > 0;) {
    if (llvm::any_of(llvm::drop_begin(table.rows), [&](Row &row) { return !row[column].empty(); }))
      continue;
    table.alignments.erase(column, 1);
    for (Row &row : table.rows)
      row.erase(row.begin() + column);
  }
}

/// A linked file does not name its modules' sources, so a kernel stands in.
std::string describeModule(const Contents &contents, size_t index) {
  const Module &module = contents.modules[index];
  std::string text = moduleName(contents, index);
  if (const auto kernels = expectedToOptional(readKernels(module.entries.front()));
      kernels && !kernels->empty())
    text += ", with " + printable(demangle(kernels->front().name)) + ",";
  return text + " holds: " + holdings(module);
}

using Lines = std::vector<std::string>;

void explainFile(const FileReport &file, size_t index, const std::string &subject, Lines &lines) {
  if (!file.contents)
    return lines.push_back("  " + subject + "cannot be read");
  const Verdict &verdict = file.verdicts[index];
  if (verdict.driverNeeded)
    lines.push_back(llvm::formatv("  {0}needs driver {1} or later, and this one is r{2}", subject,
                                  driverCell(verdict.driverNeeded), *verdict.gpu.driverBranch));
  if (verdict.missing.empty())
    return;
  const size_t modules = file.contents->modules.size();
  lines.push_back("  " + subject + "has no image");
  if (modules > 1)
    lines.back() += llvm::formatv(" in {0} of {1} modules", verdict.missing.size(), modules);
  for (const size_t module : llvm::ArrayRef(verdict.missing).take_front(failuresShown))
    lines.push_back("    " + describeModule(*file.contents, module));
  if (verdict.missing.size() > failuresShown)
    lines.push_back(llvm::formatv("    and {0} more", verdict.missing.size() - failuresShown));
  const targets::Arch oldest{targets::processors().front().sm};
  lines.push_back(verdict.gpu.sm < oldest.sm
                      ? "    OpenCUDA and CUDA 13 compile for " + oldest.name() + " and later"
                      : "    add " + verdict.gpu.archName() + " to --offload-arch and rebuild");
}

} // namespace

std::vector<const FileReport *> filesOf(const FileReport &report) {
  std::vector<const FileReport *> files;
  for (const FileReport &file : report.isFolder ? llvm::ArrayRef(report.parts) : report)
    if (file.contents)
      files.push_back(&file);
  return files;
}

std::string headline(const FileReport &report) {
  Share all;
  forEachEntry(report, [&](auto &, auto &, const Entry &entry) { add(all, entry.storedBytes()); });
  if (all.images == 0)
    return "no GPU code";
  size_t modules = 0;
  for (const FileReport *file : filesOf(report))
    modules += file->contents->modules.size();
  return counted(all.images, "image") + " in " + counted(modules, "module") +
         (report.isFolder ? " of " + counted(filesOf(report).size(), "file") : "") + ", " +
         sizeText(all.bytes);
}

Table imageTable(const FileReport &report) {
  std::map<std::tuple<image::Model, Kind, targets::Arch, bool>, Group> groups;
  forEachEntry(report, [&](auto &, auto &, const Entry &entry) {
    groups[{entry.image.model, entry.kind(), entry.image.arch, entry.image.virtualOnly}].add(entry);
  });
  Table table = {
      "llrrrlll",
      {{"image", "model", "count", "size", "stored", "ISA", "oldest driver", "runs on"}}};
  for (const auto &[key, group] : groups)
    table.rows.push_back(group.row());
  return table;
}

Table verdictTable(const FileReport &report) {
  Table table = {"llrllll",
                 {{"GPU", "product", "count", "driver", "runs", "image", "oldest driver"}}};
  for (const Verdict &verdict : report.verdicts) {
    const Gpu &gpu = verdict.gpu;
    const bool hasImages = verdict.runs() || (verdict.driverNeeded && verdict.missing.empty());
    table.rows.push_back({gpu.archName(), gpu.product, gpu.count ? std::to_string(gpu.count) : "",
                          gpu.driverBranch ? "r" + std::to_string(*gpu.driverBranch) : "",
                          verdict.runs() ? "yes" : "NO",
                          hasImages ? llvm::join(verdict.chosen, ", ") : "-",
                          hasImages ? neededDrivers(verdict) : "-"});
  }
  dropBlankColumns(table);
  return table;
}

Lines explain(const FileReport &report, size_t verdictIndex) {
  const Verdict &verdict = report.verdicts[verdictIndex];
  Lines lines = {verdict.gpu.label() + " does not run it:"};
  explainFile(report, verdictIndex, "it ", lines);
  const auto shown = llvm::ArrayRef(verdict.failingParts).take_front(failuresShown);
  for (const FileReport &part : report.parts)
    if (llvm::is_contained(shown, part.path))
      explainFile(part, verdictIndex,
                  (report.isFolder ? "" : "its library ") + printable(part.path) + " ", lines);
  if (const size_t rest = verdict.failingParts.size() - shown.size())
    lines.push_back("  and " + counted(rest, "more file"));
  if (lines.size() == 1)
    lines.emplace_back("  it has no GPU code");
  return lines;
}

Lines verdictNotes(const FileReport &report) {
  Lines notes;
  if (!report.isFolder)
    for (const FileReport &library : report.parts)
      notes.push_back("checked with its library " + printable(library.path));
  for (const std::string &name : report.unfoundLibraries)
    notes.push_back("its library " + printable(name) + " was not found, and is not checked");
  if (llvm::any_of(report.verdicts, [](const Verdict &verdict) { return verdict.passedOver; }))
    notes.emplace_back("a library that chooses among its own modules needs an image in only one");
  return notes;
}

std::vector<Share> sizeByArch(const FileReport &report) {
  std::map<targets::Arch, Share> shares;
  forEachEntry(report, [&](auto &, auto &, const Entry &entry) {
    add(shares[entry.image.arch], entry.storedBytes());
  });
  return named(shares, &targets::Arch::name);
}

std::vector<Share> sizeByMember(const FileReport &report) {
  std::map<std::string, Share> shares;
  forEachEntry(report, [&](const FileReport &file, const Module &module, const Entry &entry) {
    if (const std::string &name = report.isFolder ? file.path : module.member; !name.empty())
      add(shares[name], entry.storedBytes());
  });
  return largestFirst(named(shares, std::identity()));
}

std::vector<Share> sizeByKernel(const FileReport &report) {
  std::map<llvm::StringRef, Share> shares;
  forEachEntry(report, [&](auto &, auto &, const Entry &entry) {
    if (entry.kernels && entry.kind() == Kind::Cubin)
      for (const Kernel &kernel : *entry.kernels)
        add(shares[kernel.name], *kernel.codeBytes);
  });
  return largestFirst(named(shares, demangle));
}

std::string moduleName(const Contents &contents, size_t index) {
  const std::string &member = contents.modules[index].member;
  return "module " + std::to_string(index) + (member.empty() ? "" : " (" + printable(member) + ")");
}

std::string holdings(const Module &module) {
  std::vector<std::string> labels;
  labels.reserve(module.entries.size());
  for (const Entry &entry : module.entries)
    labels.push_back(entry.label() + (entry.image.virtualOnly ? " (virtual GPU only)" : ""));
  return llvm::join(labels, ", ");
}

std::string sizeText(std::uint64_t bytes) {
  if (bytes < 1024)
    return std::to_string(bytes) + " B";
  constexpr const char *units[] = {"KiB", "MiB", "GiB"};
  const unsigned power = std::min<unsigned>(llvm::Log2_64(bytes) / 10, std::size(units));
  return llvm::formatv("{0:f1} {1}", bytes / static_cast<double>(1 << 10 * power),
                       units[power - 1]);
}

} // namespace opencuda::inspect
