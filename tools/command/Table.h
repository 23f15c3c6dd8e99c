// Columns of text for a person to read.
#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

namespace opencuda {

/// "1 image", "2 images"
inline std::string counted(size_t count, const char *noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

using Row = std::vector<std::string>;

/// Indented by two spaces. `alignments` has an 'l' or an 'r' for each column; any further ones are
/// aligned left.
inline void writeTable(llvm::raw_ostream &out, llvm::StringRef alignments,
                       llvm::ArrayRef<Row> rows) {
  std::vector<size_t> widths;
  for (const Row &row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (const auto &[column, cell] : llvm::enumerate(row))
      widths[column] = std::max(widths[column], cell.size());
  }
  for (const Row &row : rows) {
    std::string line;
    llvm::raw_string_ostream cells(line);
    for (const auto &[column, cell] : llvm::enumerate(row)) {
      const bool right = alignments.substr(column).starts_with("r");
      cells << "  " << (right ? llvm::right_justify : llvm::left_justify)(cell, widths[column]);
    }
    out << llvm::StringRef(line).rtrim() << '\n';
  }
}

} // namespace opencuda
