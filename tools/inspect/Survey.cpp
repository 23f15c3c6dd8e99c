#include "driver/support/Errors.h"
#include "tools/binary/Libraries.h"
#include "tools/inspect/Report.h"

#include <llvm/Support/FileSystem.h>

#include <set>

namespace opencuda::inspect {
namespace {

namespace fs = llvm::sys::fs;
using llvm::Error;

/// Beyond these, a summary probes only a module that has an architecture not yet seen.
constexpr size_t modulesAlwaysProbed = 64;

/// One image that cannot be read does not hide the others.
void noteFirst(FileReport &report, Error error, llvm::StringRef member = "") {
  const std::string message = toString(std::move(error));
  if (report.error.empty() && !message.empty())
    report.error = member.empty() ? message : member.str() + ": " + message;
}

std::uint64_t plainBytes(const Module &module) {
  std::uint64_t bytes = 0;
  for (const Entry &entry : module.entries)
    bytes += entry.image.size;
  return bytes;
}

void probeModules(FileReport &report, bool every) {
  std::vector<Module *> modules;
  for (Module &module : report.contents->modules)
    modules.push_back(&module);
  std::ranges::sort(modules, {},
                    [](const Module *module) { return std::pair(plainBytes(*module), module); });
  std::set<targets::Arch> seen;
  for (const auto &[index, module] : llvm::enumerate(modules)) {
    const size_t before = seen.size();
    for (const Entry &entry : module->entries)
      if (entry.kind() == Kind::Cubin)
        seen.insert(entry.image.arch);
    if (every || index < modulesAlwaysProbed || seen.size() > before)
      noteFirst(report, probe(*module), module->member);
  }
}

void addKernels(FileReport &report, const Filter &filter) {
  for (Module &module : report.contents->modules)
    for (Entry &entry : module.entries)
      if (filter.accepts(entry))
        noteFirst(report, filter.kernelsOf(entry).moveInto(entry.kernels), module.member);
}

void addVerdicts(FileReport &report, const Request &request) {
  for (const Gpu &gpu : request.gpus)
    report.verdicts.push_back(judge(*report.contents, gpu, request.dispatchers));
}

FileReport surveyFile(const std::string &path, const Request &request) {
  FileReport report = {.path = path};
  noteFirst(report, readContentsOf(path).moveInto(report.contents));
  if (!report.contents)
    return report;
  probeModules(report, request.readsKernels || !request.gpus.empty());
  if (request.readsKernels)
    addKernels(report, request.filter);
  addVerdicts(report, request);
  return report;
}

void addPart(FileReport &whole, FileReport part) {
  if (part.error.empty() && part.contents->modules.empty())
    return;
  for (auto [verdict, own] : llvm::zip(whole.verdicts, part.verdicts))
    verdict.include(own, part.path);
  // What cannot be read cannot be said to run.
  if (!part.contents)
    for (Verdict &verdict : whole.verdicts)
      verdict.failingParts.push_back(part.path);
  whole.parts.push_back(std::move(part));
}

void addLibraries(FileReport &report, Request request) {
  auto libraries = findLibraries(report.path);
  if (!libraries)
    return noteFirst(report, libraries.takeError());
  request.readsKernels = false;
  for (const Library &library : *libraries)
    if (!library.path.empty())
      addPart(report, surveyFile(library.path, request));
    // These two come with the driver.
    else if (!library.name.starts_with("libcuda.so") && !library.name.starts_with("libnvidia-"))
      report.unfoundLibraries.push_back(library.name);
}

bool isWorthReading(const std::string &path) {
  const auto file =
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return !file || mayHoldDeviceCode(path, (*file)->getBuffer());
}

/// Each file once, however many links lead to it. Links to folders are not followed.
llvm::Expected<std::vector<std::string>> filesUnder(const std::string &folder) {
  std::vector<std::pair<bool, std::string>> linksLast;
  std::error_code error;
  std::string last = folder;
  for (fs::recursive_directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
       !error && entry != end; entry.increment(error)) {
    last = entry->path();
    if (fs::is_regular_file(last))
      linksLast.emplace_back(entry->type() == fs::file_type::symlink_file, last);
  }
  if (error)
    return failure("cannot list '" + last + "': " + error.message());
  llvm::sort(linksLast);
  std::set<fs::UniqueID> seen;
  std::vector<std::string> paths;
  for (const auto &[isLink, path] : linksLast)
    if (fs::UniqueID id; fs::getUniqueID(path, id) || seen.insert(id).second)
      paths.push_back(path);
  return paths;
}

FileReport surveyFolder(const std::string &path, const Request &request) {
  FileReport report = {.path = path, .isFolder = true};
  auto files = filesUnder(path);
  if (!files) {
    noteFirst(report, files.takeError());
    return report;
  }
  report.contents.emplace();
  addVerdicts(report, request);
  for (const std::string &file : *files)
    if (isWorthReading(file))
      addPart(report, surveyFile(file, request));
  return report;
}

} // namespace

FileReport survey(const std::string &path, const Request &request) {
  if (fs::is_directory(path))
    return surveyFolder(path, request);
  FileReport report = surveyFile(path, request);
  if (!report.verdicts.empty() && request.followLibraries && fs::is_regular_file(path))
    addLibraries(report, request);
  return report;
}

} // namespace opencuda::inspect
