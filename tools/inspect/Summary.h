// The totals, tables and explanations that the text and the page share. Their names are printable.
#pragma once

#include "tools/command/Table.h"
#include "tools/inspect/Report.h"

namespace opencuda::inspect {

struct Table {
  /// An 'l' or an 'r' for each column.
  std::string alignments;
  /// The headings come first.
  std::vector<Row> rows;
};

/// One bar of a size chart.
struct Share {
  std::string name;
  std::uint64_t bytes = 0;
  size_t images = 0;
};

/// The file itself, or the files of a folder that could be read.
std::vector<const FileReport *> filesOf(const FileReport &report);

/// "4 images in 1 module, 8.1 KiB" or "no GPU code"
std::string headline(const FileReport &report);

Table imageTable(const FileReport &report);
Table verdictTable(const FileReport &report);

/// Why it does not run, and what to do. Lines after the first are indented.
std::vector<std::string> explain(const FileReport &report, size_t verdictIndex);

/// What a reader of the verdicts should know.
std::vector<std::string> verdictNotes(const FileReport &report);

/// Stored bytes, in the order of the architectures.
std::vector<Share> sizeByArch(const FileReport &report);
/// Stored bytes of each file in a folder, wheel or archive, largest first.
std::vector<Share> sizeByMember(const FileReport &report);
/// Machine code in all cubins whose kernels were read, largest first.
std::vector<Share> sizeByKernel(const FileReport &report);

/// "module 3 (a.o)"
std::string moduleName(const Contents &contents, size_t index);
/// "cubin sm_80, PTX compute_80"
std::string holdings(const Module &module);

/// "482 B", "3.3 KiB"
std::string sizeText(std::uint64_t bytes);

} // namespace opencuda::inspect
