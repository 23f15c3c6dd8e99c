#include "tools/migrate/command/Inputs.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "tools/migrate/command/Makefile.h"
#include "tools/sources/Project.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

struct FoundSource {
  Unit unit;
  /// Absolute.
  std::string file;
  std::string text;
};

std::string commonFolder(StringRef folder, StringRef file) {
  while (folder != "/" && !file.starts_with(folder.str() + "/"))
    folder = path::parent_path(folder);
  return folder.str();
}

/// Comments and strings aside, which is as much as can be told before choosing what to parse.
bool definesMain(StringRef text) {
  static const llvm::Regex main("^[ \t]*((int|auto)[[:space:]]+)main[[:space:]]*\\(",
                                llvm::Regex::Newline);
  return main.match(text);
}

bool isIncludedBy(const FoundSource &source, const FoundSource &other) {
  const std::string name = llvm::Regex::escape(path::filename(source.file));
  return &source != &other && StringRef(other.text).contains(path::filename(source.file)) &&
         llvm::Regex("^[ \t]*#[ \t]*include[ \t]*[\"<]([^\">]*/)?" + name + "[\">]",
                     llvm::Regex::Newline)
             .match(other.text);
}

/// A folder that was named may hold projects, each with an include folder of its own.
std::vector<std::string> nestedIncludeFlags(StringRef file, ArrayRef<std::string> named) {
  std::vector<std::string> flags;
  for (const StringRef top : named)
    for (StringRef folder = path::parent_path(file);
         folder.starts_with(top) && folder.size() > top.size(); folder = path::parent_path(folder))
      if (const std::string include = joinPath(folder, "include"); fs::is_directory(include))
        flags.push_back("-I" + include);
  return flags;
}

Expected<std::vector<Unit>> findUnits(const InputRequest &request,
                                      std::vector<std::string> &linkFlags) {
  for (const std::string &given : request.paths)
    if (!fs::exists(given))
      return failure("there is no file or folder '" + given + "'");
  if (request.database)
    return unitsOfDatabase(*request.database, request.paths, request.flags);
  auto project = readProject(request.paths);
  if (!project)
    return project.takeError();
  linkFlags = project->linkFlags;
  llvm::append_range(project->compileFlags, request.flags);
  std::vector<Unit> units;
  for (const std::string &file :
       project->sources.empty() ? project->cudaHeaders : project->sources) {
    std::vector<std::string> flags = project->compileFlags;
    llvm::append_range(flags, nestedIncludeFlags(file, request.paths));
    auto unit = unitsOfFiles(file, flags);
    if (!unit)
      return unit;
    llvm::append_range(units, *unit);
  }
  return units;
}

Expected<std::vector<FoundSource>> readSources(ArrayRef<Unit> units) {
  std::vector<FoundSource> sources;
  for (const Unit &unit : units)
    for (const Source &source : unit.invocation.sources) {
      FoundSource found{.unit = unit, .file = absolutePath(unit.folder, source.path)};
      found.unit.invocation.sources = {source};
      if (Error error = readFile(found.file).moveInto(found.text))
        return error;
      // A database has an entry for each configuration of a source.
      if (llvm::none_of(sources,
                        [&](const FoundSource &other) { return other.file == found.file; }))
        sources.push_back(std::move(found));
    }
  std::vector<FoundSource> compiled;
  llvm::copy_if(sources, std::back_inserter(compiled), [&](const FoundSource &source) {
    return llvm::none_of(sources,
                         [&](const FoundSource &other) { return isIncludedBy(source, other); });
  });
  return compiled;
}

Error applyFilters(ArrayRef<std::string> filters, std::vector<FoundSource> &sources) {
  std::vector<llvm::GlobPattern> globs;
  for (const std::string &filter : filters) {
    auto glob = llvm::GlobPattern::create(filter, /*MaxSubPatterns=*/256);
    if (!glob)
      return usageError("--filter '" + filter + "': " + toString(glob.takeError()));
    globs.push_back(std::move(*glob));
  }
  std::erase_if(sources, [&](const FoundSource &source) {
    for (StringRef tail = source.file; !tail.empty(); tail = tail.split('/').second)
      if (llvm::any_of(globs, [&](const llvm::GlobPattern &glob) { return glob.match(tail); }))
        return false;
    return !globs.empty();
  });
  return sources.empty()
             ? failure("no source matches --filter '" + llvm::join(filters, "' or '") + "'")
             : Error::success();
}

Input makeInput(ArrayRef<const FoundSource *> sources, StringRef name) {
  Input input{.name = safeForMake(name), .root = path::parent_path(sources.front()->file).str()};
  for (const FoundSource *source : sources) {
    input.root = commonFolder(input.root, source->file);
    input.units.push_back(source->unit);
  }
  for (const Invocation::LinkItem &item : sources.front()->unit.invocation.linkLine)
    if (StringRef(item.text).starts_with("-l") || StringRef(item.text).starts_with("-L"))
      input.linkFlags.push_back(item.text);
  return input;
}

/// A source with no main function joins the programs that lie nearest to it.
std::vector<Input> splitByMain(ArrayRef<FoundSource> sources, ArrayRef<const FoundSource *> mains) {
  const auto nearness = [](const FoundSource &source, const FoundSource *main) {
    return commonFolder(path::parent_path(main->file), source.file).size();
  };
  std::string top = path::parent_path(mains.front()->file).str();
  for (const FoundSource *main : mains)
    top = commonFolder(top, main->file);

  std::vector<Input> inputs;
  for (const FoundSource *main : mains) {
    std::vector<const FoundSource *> members{main};
    for (const FoundSource &source : sources)
      if (!llvm::is_contained(mains, &source) && llvm::all_of(mains, [&](const FoundSource *other) {
            return nearness(source, other) <= nearness(source, main);
          }))
        members.push_back(&source);
    const auto countMains = [&](StringRef start) {
      return llvm::count_if(mains, [&](auto *other) { return other->file.starts_with(start); });
    };
    const StringRef folder = path::parent_path(main->file);
    const StringRef stem = StringRef(main->file).rsplit('.').first;
    const std::string place = countMains(folder.str() + "/") == 1 ? folder.str()
                              : countMains(stem.str() + ".") == 1 && !fs::exists(stem)
                                  ? stem.str()
                                  : stem.str() + "-" + path::extension(main->file).substr(1).str();
    inputs.push_back(makeInput(members, path::filename(place)));
    inputs.back().subfolder = safeForMake(StringRef(place).substr(top.size()).ltrim('/'));
  }
  return inputs;
}

std::vector<Input> groupSources(ArrayRef<FoundSource> sources, StringRef namedFolder) {
  std::vector<const FoundSource *> all;
  std::vector<const FoundSource *> mains;
  for (const FoundSource &source : sources) {
    all.push_back(&source);
    if (definesMain(source.text))
      mains.push_back(&source);
  }
  if (mains.size() > 1)
    return splitByMain(sources, mains);
  Input input =
      makeInput(all, namedFolder.empty() ? path::stem((mains.empty() ? all : mains).front()->file)
                                         : path::filename(namedFolder));
  if (!namedFolder.empty())
    input.root = commonFolder(namedFolder, input.root + "/");
  return {std::move(input)};
}

} // namespace

Expected<std::vector<Input>> findInputs(InputRequest request) {
  if (!request.database && request.paths.size() == 1 && request.paths.front().ends_with(".json"))
    request.database = std::exchange(request.paths, {}).front();
  std::vector<std::string> linkFlags;
  auto units = findUnits(request, linkFlags);
  auto sources = units ? readSources(*units) : units.takeError();
  if (!sources)
    return sources.takeError();
  if (sources->empty())
    return failure("there is no CUDA, C or C++ source in '" +
                   (request.database ? *request.database : request.paths.front()) + "'");
  if (Error error = applyFilters(request.filters, *sources))
    return error;

  const bool isFolder = request.paths.size() == 1 && fs::is_directory(request.paths.front());
  std::vector<Input> inputs =
      groupSources(*sources, isFolder ? absolutePath("", request.paths.front()) : "");
  for (Input &input : inputs) {
    input.ownsRoot = isFolder;
    llvm::append_range(input.linkFlags, linkFlags);
  }
  return inputs;
}

} // namespace opencuda::migrate
