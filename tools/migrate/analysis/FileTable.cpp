#include "tools/migrate/analysis/FileTable.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <filesystem>
#include <set>

namespace opencuda::migrate {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

/// The folder of the output for headers from outside the root.
constexpr StringRef outsideFolder = "external";

std::string realPath(const llvm::Twine &given) {
  llvm::SmallString<256> real;
  if (fs::real_path(given, real)) {
    given.toVector(real);
    std::ignore = fs::make_absolute(real);
  }
  return std::string(real);
}

bool isBelow(StringRef file, StringRef folder) {
  return file.consume_front(folder.rtrim('/')) && (file.empty() || file.starts_with("/"));
}

std::string relativeTo(const std::string &folder, const std::string &file) {
  return std::filesystem::path(file).lexically_relative(folder);
}

std::string below(StringRef folder, StringRef name) {
  return (std::filesystem::path(folder.str()) / name.str()).lexically_normal();
}

/// For a toolkit that shares its folder with other packages, and for libraries installed apart.
bool hasCudaName(StringRef header) {
  static const llvm::Regex names(
      "(^|/)(cooperative_groups|crt|cub|cuda|nv|nvtx3|thrust)/|"
      "(^|/)(cu(da|blas|Complex|dnn|fft|file|pti|rand|solver|sparse|tensor)[A-Za-z0-9_]*|nccl|"
      "npp[a-z_]*|nv(blas|jpeg|JitLink|ml|rtc|ToolsExt)[A-Za-z]*|cooperative_groups|mma|"
      "(builtin|device|driver|library|surface|texture|vector)_(types|[a-z_]*functions)|"
      "channel_descriptor|device_launch_parameters|host_defines|math_constants|"
      "sm_[0-9]+_[a-z_]+)\\.h(pp)?$");
  return names.match(header);
}

bool holdsRuntimeHeader(StringRef folder) {
  return fs::exists(joinPath(folder, "cuda_runtime_api.h"));
}

bool usesOpenMP(const File &file) {
  static const llvm::Regex use("pragma[ \t(\"]+omp|[<\"]omp\\.h[>\"]", llvm::Regex::IgnoreCase);
  return use.match(file.text);
}

/// The source, and the files that it includes directly or through others.
std::set<FileId> readBy(const CudaProgram &program, FileId source) {
  std::set<FileId> files{source};
  for (size_t known = 0; std::exchange(known, files.size()) != files.size();)
    for (const Include &include : program.includes)
      if (include.file && files.contains(include.directive.file))
        files.insert(*include.file);
  return files;
}

} // namespace

FileTable::FileTable(CudaProgram &program, StringRef root)
    : program_(program), start_(realPath(".")), root_(realPath(root.empty() ? "." : root)) {}

llvm::Expected<FileId> FileTable::add(StringRef given) {
  std::string real = realPath(given);
  if (const auto known = ids_.find(real); known != ids_.end())
    return known->second;
  if (fs::exists(real) && !fs::is_regular_file(real))
    return failure("cannot migrate '" + given + "': it is not a regular file");
  // A compile database's command runs in a folder of its own.
  File file{.origin = realPath(".") == start_ ? path::remove_leading_dotslash(given).str() : real};
  if (llvm::Error error = readFile(given).moveInto(file.text))
    return error;
  const FileId id = ids_[real] = program_.files.size();
  program_.files.push_back(std::move(file));
  paths_.push_back(std::move(real));
  return id;
}

void FileTable::makeSource(FileId file, Settings settings) {
  program_.files[file].kind = settings.kind;
  for (auto *paths : {&settings.folders, &settings.systemFolders, &settings.forcedHeaders})
    for (std::string &given : *paths)
      if (fs::exists(given))
        given = realPath(given);
  for (const std::string &folder :
       llvm::concat<std::string>(settings.folders, settings.systemFolders))
    if (holdsRuntimeHeader(folder) && !isBelow(paths_[file], folder))
      addToolkitFolder(folder);
  for (const std::string &folder : settings.folders)
    if (fs::is_directory(folder) && !isCudaHeader(folder, /*isSystem=*/false) &&
        !llvm::is_contained(folders_, folder))
      folders_.push_back(folder);
  sources_.try_emplace(file, std::move(settings));
}

void FileTable::addToolkitFolder(StringRef folder) {
  const bool isShared = fs::exists(joinPath(folder, "stdio.h"));
  if (std::string real = realPath(folder); !isShared && !llvm::is_contained(toolkitFolders_, real))
    toolkitFolders_.push_back(std::move(real));
}

bool FileTable::isCudaHeader(StringRef header, bool isSystem) const {
  const StringRef name = path::filename(header);
  if (name.starts_with("__clang_cuda_"))
    return true;
  // Ours stands in front of the system's.
  if (name == "omp.h")
    return false;
  const std::string real = realPath(header);
  if (llvm::any_of(toolkitFolders_, [&](StringRef folder) { return isBelow(real, folder); }))
    return true;
  return isSystem && hasCudaName(StringRef(real).rsplit("/include/").second);
}

void FileTable::resolve(Include &include) {
  const std::string written = program_.text(include.name).str();
  const StringRef name = StringRef(written).drop_front().drop_back();
  std::vector<std::string> folders = folders_;
  if (written.starts_with('"'))
    folders.insert(folders.begin(), path::parent_path(paths_[include.name.file]).str());
  llvm::append_range(folders, toolkitFolders_);
  for (const std::string &folder : folders)
    if (const std::string header = below(folder, name); fs::is_regular_file(header)) {
      include.isCuda = isCudaHeader(header, /*isSystem=*/false);
      if (!include.isCuda && name != "omp.h")
        include.file = llvm::expectedToOptional(add(header));
      return;
    }
  include.isCuda = hasCudaName(name);
}

const Tokens &FileTable::tokens(FileId file) {
  return tokens_.try_emplace(file, program_, file).first->second;
}

/// Of a file or a folder. Outside the root, the outermost include folder around it keeps its shape.
std::string FileTable::outputPath(StringRef real) {
  if (isBelow(real, root_))
    return relativeTo(root_, real.str());
  std::string top = (fs::is_directory(real) ? real : path::parent_path(real)).str();
  for (const std::string &folder : folders_)
    if (isBelow(top, folder))
      top = folder;
  const auto isTaken = [&](const std::string &place) {
    return fs::exists(joinPath(root_, place)) ||
           llvm::is_contained(llvm::make_second_range(outsideFolders_), place);
  };
  if (!outsideFolders_.contains(top)) {
    const std::string wanted = below(outsideFolder, path::filename(top).trim('/'));
    std::string place = wanted;
    for (unsigned number = 2; isTaken(place); ++number)
      place = wanted + "-" + std::to_string(number);
    outsideFolders_[top] = place;
  }
  return StringRef(below(outsideFolders_[top], relativeTo(top, real.str()))).rtrim('/').str();
}

std::optional<FileId> FileTable::findInOutput(const Include &include) const {
  const StringRef written = program_.text(include.name);
  std::vector<std::string> folders = program_.includeFolders;
  if (written.starts_with("\""))
    folders.insert(folders.begin(),
                   path::parent_path(program_.files[include.name.file].path).str());
  for (const std::string &folder : folders) {
    const std::string candidate = below(folder, written.drop_front().drop_back());
    // Any file may lie outside the output.
    if (candidate.starts_with("../"))
      break;
    const auto found = std::ranges::find(program_.files, candidate, &File::path);
    if (found != program_.files.end())
      return found - program_.files.begin();
  }
  return std::nullopt;
}

void FileTable::addFlags(FileId source, const Settings &settings) {
  std::vector<std::string> &flags = program_.files[source].flags = settings.flags;
  if (settings.allowsOpenMP && llvm::any_of(readBy(program_, source), [&](FileId file) {
        return usesOpenMP(program_.files[file]);
      }))
    flags.emplace_back("-fopenmp");
  for (const std::string &folder : settings.systemFolders)
    if (!isCudaHeader(folder, /*isSystem=*/false))
      flags.push_back("-isystem" + folder);
  for (const std::string &header : settings.forcedHeaders) {
    const auto own = ids_.find(header);
    flags.insert(flags.end(),
                 {"-include", own == ids_.end() ? header : program_.files[own->second].path});
  }
}

void FileTable::finish() {
  for (auto [file, real] : llvm::zip(program_.files, paths_))
    file.path = outputPath(real);
  for (const std::string &folder : folders_)
    if (llvm::any_of(paths_, [&](StringRef file) { return isBelow(file, folder); }))
      program_.includeFolders.push_back(outputPath(folder));
  for (Include &include : program_.includes)
    if (include.file && !include.name.empty() && findInOutput(include) != include.file) {
      const StringRef folder = path::parent_path(program_.files[include.name.file].path);
      include.newName = relativeTo("/" + folder.str(), "/" + program_.files[*include.file].path);
    }
  for (const auto &[source, settings] : sources_)
    addFlags(source, settings);
}

} // namespace opencuda::migrate
