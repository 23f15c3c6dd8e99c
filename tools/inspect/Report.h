// What was found in each file, and the three forms that it is shown in.
#pragma once

#include "tools/inspect/Filter.h"
#include "tools/inspect/Requirement.h"

#include <llvm/Support/raw_ostream.h>

namespace llvm::json {
class OStream;
}

namespace opencuda::inspect {

struct Request {
  std::vector<Gpu> gpus;
  std::vector<llvm::GlobPattern> dispatchers;
  bool followLibraries = true;
  bool kernels = false;
  bool sizes = false;
  /// Kernels are read for the above, and for the page's chart.
  bool readsKernels = false;
  /// How many rows a list of the largest has.
  size_t top = 10;
  Filter filter;
};

struct FileReport {
  std::string path;
  /// Why the file, or some image in it, could not be read.
  std::string error;
  std::optional<Contents> contents;
  /// One for each GPU asked about. They take in the parts.
  std::vector<Verdict> verdicts;
  bool isFolder = false;
  /// A folder's files, or the libraries that a file loads, if they have GPU code or an error.
  std::vector<FileReport> parts;
  std::vector<std::string> unfoundLibraries;
};

FileReport survey(const std::string &path, const Request &request);

/// For a report that has contents.
void writeText(llvm::raw_ostream &out, const FileReport &report, const Request &request);

void writeJson(llvm::raw_ostream &out, llvm::ArrayRef<FileReport> reports, const Request &request);

/// One object, with the version first.
void printJson(llvm::raw_ostream &out, llvm::function_ref<void(llvm::json::OStream &)> writeFields);

void writeHtml(llvm::raw_ostream &out, llvm::ArrayRef<FileReport> reports, const Request &request);

/// Prints on standard output the file's PTX, or nvdisasm's listing of its cubins.
llvm::Error printCode(const FileReport &report, Kind kind, const Filter &filter);

} // namespace opencuda::inspect
