// What was found in each file, as text and as JSON.
#pragma once

#include "driver/inspect/Requirement.h"

#include <llvm/Support/raw_ostream.h>

namespace opencuda::inspect {

struct FileReport {
  std::string path;
  /// Why the file, or some image's kernels, could not be read.
  std::string error;
  std::optional<Contents> contents;
  std::vector<Verdict> verdicts;
};

/// For a report that has contents.
void writeText(llvm::raw_ostream &out, const FileReport &report);

void writeJson(llvm::raw_ostream &out, llvm::ArrayRef<FileReport> reports);

} // namespace opencuda::inspect
