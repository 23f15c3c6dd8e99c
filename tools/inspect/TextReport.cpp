#include "tools/binary/Names.h"
#include "tools/inspect/Summary.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace opencuda::inspect {
namespace {

void writeLargest(llvm::raw_ostream &out, llvm::ArrayRef<Share> shares, size_t top,
                  const char *measure, const char *subject) {
  std::uint64_t total = 0;
  for (const Share &share : shares)
    total += share.bytes;
  std::vector<Row> rows = {{measure, "share", "images", subject}};
  for (const Share &share : shares.take_front(top))
    rows.push_back({sizeText(share.bytes),
                    llvm::formatv("{0:P1}", total ? share.bytes / static_cast<double>(total) : 0),
                    std::to_string(share.images), share.name});
  writeTable(out << "\n", "rrrl", rows);
  if (shares.size() > top)
    out << "  and " << shares.size() - top << " more, with " << sizeText(total) << " in all\n";
}

void writeSizes(llvm::raw_ostream &out, const FileReport &report, const Request &request,
                size_t imageRows) {
  const std::vector<Share> archs = sizeByArch(report);
  if (request.sizes) {
    writeLargest(out, archs, archs.size(), "stored", "architecture");
  } else if (archs.size() > 1 && archs.size() < imageRows) {
    out << "  stored per architecture: ";
    llvm::ListSeparator comma;
    for (const Share &arch : archs)
      out << comma << arch.name << " " << sizeText(arch.bytes);
    out << "\n";
  }
  if (const std::vector<Share> members = sizeByMember(report); !members.empty())
    writeLargest(out, members, request.top, "stored", "file");
  if (!request.sizes)
    return;
  if (const std::vector<Share> kernels = sizeByKernel(report); !kernels.empty())
    writeLargest(out, kernels, request.top, "code", "kernel");
  else
    out << "\n  no kernel in a cubin, and only those have sizes\n";
}

void writeKernels(llvm::raw_ostream &out, const Entry &entry) {
  const auto cell = [](std::optional<std::uint64_t> value) {
    return value ? std::to_string(*value) : "?";
  };
  std::vector<Row> rows = {
      {"", "registers", "shared", "constant", "stack", "spills", "code", "kernel"}};
  for (const Kernel &kernel : *entry.kernels) {
    const std::string name = printable(demangle(kernel.name));
    if (entry.kind() == Kind::Cubin)
      rows.push_back({"", cell(kernel.registers), cell(kernel.sharedBytes),
                      cell(kernel.constantBytes), cell(kernel.stackBytes), cell(kernel.spills),
                      cell(kernel.codeBytes), name});
    else
      out << "    " << name << "\n";
  }
  if (rows.size() > 1)
    writeTable(out, "lrrrrrrl", rows);
}

void writeAllKernels(llvm::raw_ostream &out, const FileReport &file, bool namesFile,
                     const Filter &filter) {
  const Contents &contents = *file.contents;
  for (const auto &[index, module] : llvm::enumerate(contents.modules))
    for (const Entry &entry : module.entries) {
      if (!entry.kernels || entry.kind() == Kind::LtoIr ||
          (entry.kernels->empty() && !filter.match.empty()))
        continue;
      out << "\n  " << entry.label();
      if (contents.modules.size() > 1)
        out << " in " << moduleName(contents, index);
      if (namesFile)
        out << " of " << printable(file.path);
      out << ": " << counted(entry.kernels->size(), "kernel") << "\n";
      writeKernels(out, entry);
    }
}

void writeVerdicts(llvm::raw_ostream &out, const FileReport &report) {
  const Table table = verdictTable(report);
  writeTable(out << "\n", table.alignments, table.rows);
  for (const std::string &note : verdictNotes(report))
    out << "  " << note << "\n";
  for (const auto &[index, verdict] : llvm::enumerate(report.verdicts))
    if (!verdict.runs())
      out << "\n  " << llvm::join(explain(report, index), "\n  ") << "\n";
}

} // namespace

void writeText(llvm::raw_ostream &out, const FileReport &report, const Request &request) {
  out << printable(report.path) << ": " << headline(report) << "\n";
  if (const Table images = imageTable(report); images.rows.size() > 1) {
    writeTable(out, images.alignments, images.rows);
    writeSizes(out, report, request, images.rows.size() - 1);
  }
  if (request.kernels)
    for (const FileReport *file : filesOf(report))
      writeAllKernels(out, *file, report.isFolder, request.filter);
  if (!report.verdicts.empty())
    writeVerdicts(out, report);
}

} // namespace opencuda::inspect
