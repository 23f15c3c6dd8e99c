#include "tools/sources/Project.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "tools/command/Tools.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace opencuda {
namespace {

namespace fs = llvm::sys::fs;
using llvm::Error;
using llvm::StringRef;

Error addFolder(const std::string &folder, Project &project, std::vector<std::string> &headers) {
  project.compileFlags.push_back("-I" + folder);
  if (const std::string include = joinPath(folder, "include"); fs::is_directory(include))
    project.compileFlags.push_back("-I" + include);
  std::vector<std::string> sources;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
       !error && entry != end; entry.increment(error)) {
    const StringRef path = entry->path();
    if (isSkippedInSearch(path))
      entry.no_push();
    else if (isSource(path) && fs::is_regular_file(path))
      sources.push_back(path.str());
    else if (llvm::is_contained({".cuh", ".h", ".hpp"}, llvm::sys::path::extension(path)) &&
             fs::is_regular_file(path))
      headers.push_back(path.str());
  }
  if (error)
    return failure("cannot search '" + folder + "': " + error.message());
  llvm::sort(sources);
  llvm::append_range(project.sources, sources);
  return Error::success();
}

bool hasDirective(StringRef text, const llvm::Twine &directive) {
  return llvm::Regex(("^[ \t]*#[ \t]*" + directive).str(), llvm::Regex::Newline).match(text);
}

bool includes(StringRef text, StringRef header) {
  return hasDirective(text, "include[ \t]*[<\"]" + header + "\\.h[>\"]");
}

/// Every MPI's compiler wrapper answers -show with the command that it would run.
Error addMpiFlags(Project &project) {
  const bool isAllC =
      llvm::all_of(project.sources, [](StringRef path) { return path.ends_with(".c"); });
  const char *name = isAllC ? "mpicc" : "mpicxx";
  const auto wrapper = findTool(name);
  if (!wrapper) {
    warn("a source includes mpi.h, but there is no " + llvm::Twine(name) +
         " to tell where that is");
    return Error::success();
  }
  auto command = outputOf({*wrapper, "-show"});
  if (!command)
    return command.takeError();
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(*command, words);
  for (const StringRef word : words) {
    if (word.starts_with("-I"))
      project.compileFlags.push_back(word.str());
    else if (word.starts_with("-L") || word.starts_with("-l") || word.starts_with("-Wl,"))
      project.linkFlags.push_back(word.str());
  }
  return Error::success();
}

Error addFlags(Project &project, llvm::ArrayRef<std::string> headers) {
  std::string all;
  std::string cuda;
  for (const std::string &path : llvm::concat<const std::string>(project.sources, headers)) {
    auto text = readFile(path);
    if (!text)
      return text.takeError();
    all += *text + "\n";
    if (path.ends_with(".cu") || path.ends_with(".cuh"))
      cuda += *text + "\n";
  }
  if (hasDirective(cuda, "pragma[ \t]+omp") || includes(cuda, "omp"))
    project.compileFlags.emplace_back("-fopenmp");
  if (includes(all, "cuda"))
    project.linkFlags.emplace_back("-lcuda");
  return includes(all, "mpi") ? addMpiFlags(project) : Error::success();
}

} // namespace

bool isSkippedInSearch(StringRef path) {
  const StringRef name = llvm::sys::path::filename(path);
  return name.starts_with(".") || name == "CMakeFiles" ||
         fs::exists(joinPath(path, "CMakeCache.txt")) ||
         fs::exists(joinPath(path, migrationRecord));
}

bool isSource(StringRef path) {
  return llvm::is_contained({".c", ".cpp", ".cc", ".cxx", ".cu"}, llvm::sys::path::extension(path));
}

llvm::Expected<Project> readProject(llvm::ArrayRef<std::string> paths) {
  Project project;
  std::vector<std::string> headers;
  for (const std::string &path : paths) {
    if (!fs::is_directory(path))
      project.sources.push_back(path);
    else if (Error error = addFolder(path, project, headers))
      return error;
  }
  llvm::sort(headers);
  llvm::copy_if(headers, std::back_inserter(project.cudaHeaders),
                [](StringRef path) { return path.ends_with(".cuh"); });
  if (Error error = addFlags(project, headers))
    return error;
  return project;
}

} // namespace opencuda
