#include "tools/deploy/BundleContents.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Installation.h"
#include "driver/support/Json.h"
#include "tools/binary/Contents.h"
#include "tools/binary/Libraries.h"
#include "tools/deploy/DynamicSection.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SHA256.h>

#include <fnmatch.h>

#include <map>
#include <set>

namespace opencuda::deploy {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using llvm::sys::path::filename;

constexpr int manifestVersion = 1;
constexpr const char *searchPath = "$ORIGIN/../lib";
constexpr const char *loaderName = "libopencuda-loader.so.1";
constexpr const char *virtualGpuName = "libopencuda-vgpu.so.1";
constexpr const char *openmpName = "libomp.so.5";

/// The parts of the C library must match the dynamic linker, and those of the driver the kernel.
constexpr const char *neverBundled[] = {
    "ld-linux*",      "libc.so*",    "libm.so*",       "libmvec.so*",   "libdl.so*",   "librt.so*",
    "libpthread.so*", "libutil.so*", "libresolv.so*",  "libanl.so*",    "libnsl.so.1", "libnss_*",
    "libcuda.so*",    "libnvidia-*", "libnvcuvid.so*", "libnvoptix.so*"};

template <typename Patterns> bool matches(const Patterns &patterns, const std::string &name) {
  return llvm::any_of(patterns, [&](const std::string &pattern) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

Error about(StringRef path, Error error) {
  return error ? failure(path + ": " + toString(std::move(error))) : Error::success();
}

class Bundler {
public:
  Bundler(const BundleRequest &request, StringRef folder) : request_(request), folder_(folder) {}

  Expected<BundleSummary> run();

private:
  Error locateLibrariesOf(const std::string &path);
  Error addProgram();
  Error addOpenedLibrary(const std::string &path);
  Error addLibrary(const std::string &name, const std::string &path);
  Error addElf(const std::string &source, const std::string &place, bool isMain);
  Error addNeeded(const std::string &needed, const std::string &user);
  Error addVirtualGpu();
  Error addOpenmpAlias();
  Error noteImages(const std::string &source);
  Error store(const std::string &place, StringRef bytes);
  Expected<BundleSummary> finish();

  const BundleRequest &request_;
  StringRef folder_;
  /// Where this machine has each library that a file names.
  std::map<std::string, std::string> located_;
  /// The source of each library in the bundle, by its name there.
  std::map<std::string, std::string> copied_;
  std::set<std::string> leftOut_;
  std::set<std::string> images_;
  bool lacksPtx_ = false;
  unsigned glibc_ = 0;
  json::Array files_;
  BundleSummary summary_;
};

Error Bundler::locateLibrariesOf(const std::string &path) {
  auto libraries = binary::findLibraries(path);
  if (!libraries)
    return about(path, libraries.takeError());
  for (const binary::Library &library : *libraries)
    if (!library.path.empty())
      located_.emplace(library.name, library.path);
  return Error::success();
}

Error Bundler::store(const std::string &place, StringRef bytes) {
  const std::string path = joinPath(folder_, place);
  if (const std::error_code error =
          fs::create_directories(llvm::sys::path::parent_path(path), true, fs::all_all))
    return about(path, llvm::errorCodeToError(error));
  files_.push_back(
      json::Object{{"path", jsonText(place)},
                   {"bytes", bytes.size()},
                   {"sha256", llvm::toHex(llvm::SHA256::hash(arrayRefFromStringRef(bytes)),
                                          /*LowerCase=*/true)}});
  summary_.bytes += bytes.size();
  return writeFile(path, bytes, /*executable=*/true);
}

Error Bundler::noteImages(const std::string &source) {
  auto contents = binary::readContentsOf(source);
  if (!contents)
    return contents.takeError();
  for (const binary::Module &module : contents->modules) {
    for (const binary::Entry &entry : module.entries)
      if (!entry.image.virtualOnly)
        images_.insert(entry.label());
    lacksPtx_ |= !llvm::is_contained(
        llvm::map_range(module.entries, std::mem_fn(&binary::Entry::kind)), binary::Kind::Ptx);
  }
  return Error::success();
}

Error Bundler::addElf(const std::string &source, const std::string &place, bool isMain) {
  auto bytes = readFile(source);
  if (!bytes)
    return bytes.takeError();
  auto section = DynamicSection::of(*bytes);
  if (Error error = about(source, section ? noteImages(source) : section.takeError()))
    return error;
  if (isMain && !section->isProgram())
    return failure("'" + source + "' is not a program\n  bundle the program that uses it");
  glibc_ = std::max(glibc_, section->newestGlibc());
  for (const std::string &needed : section->neededLibraries())
    if (Error error = addNeeded(needed, source))
      return error;

  section->dropFoldersOfLibraries();
  if (!isMain)
    section->dropSearchPath();
  else if (!section->replaceSearchPath(searchPath) && !copied_.empty())
    return failure("'" + source + "' has no library search path to point at the bundle\n" +
                   "  link it with: -Wl,-rpath,'" + searchPath + "'");
  return store(place, *bytes);
}

Error Bundler::addNeeded(const std::string &needed, const std::string &user) {
  const std::string name = filename(needed).str();
  if (matches(neverBundled, name))
    return Error::success();
  if (matches(request_.excluded, name)) {
    leftOut_.insert(name);
    return Error::success();
  }
  const auto found = located_.find(needed);
  if (found == located_.end())
    return failure("cannot find " + needed + ", which '" + user + "' needs\n" +
                   "  add its folder to LD_LIBRARY_PATH, or leave it out with --exclude " + name);
  return addLibrary(name, found->second);
}

Error Bundler::addLibrary(const std::string &name, const std::string &path) {
  const auto [earlier, isNew] = copied_.emplace(name, path);
  if (!isNew && !fs::equivalent(earlier->second, path))
    return failure("two libraries are called " + name + ": '" + earlier->second + "' and '" + path +
                   "'");
  if (isNew && name.starts_with("libmpi"))
    warn(name + " must match the target's mpirun; to use that machine's own: --exclude 'libmpi*'");
  return isNew ? addElf(path, "lib/" + name, /*isMain=*/false) : Error::success();
}

Error Bundler::addOpenedLibrary(const std::string &path) {
  if (Error error = locateLibrariesOf(path))
    return error;
  return addLibrary(filename(path).str(), path);
}

Error Bundler::addProgram() {
  const std::string name = filename(request_.program).str();
  if (Error error = locateLibrariesOf(request_.program))
    return error;
  if (Error error = addElf(request_.program, "libexec/" + name, /*isMain=*/true))
    return error;
  summary_.launcher = "bin/" + name;
  return addElf(joinPath(Installation::ofThisProgram().runtimeFolder, "bundle-launcher"),
                summary_.launcher, /*isMain=*/false);
}

Error Bundler::addVirtualGpu() {
  const auto loader = copied_.find(loaderName);
  if (loader == copied_.end())
    return failure("--with-virtual: '" + request_.program +
                   "' does not use OpenCUDA's runtime, so it cannot run on the virtual GPU");
  if (lacksPtx_)
    warn("some of this program's GPU code has no PTX, so the virtual GPU cannot run that part");
  return addOpenedLibrary(joinPath(llvm::sys::path::parent_path(loader->second), virtualGpuName));
}

/// libomptarget also opens libomp by this name, and must not find a second copy on the machine.
Error Bundler::addOpenmpAlias() {
  constexpr const char *place = "lib/libomp.so";
  if (!copied_.contains(openmpName))
    return Error::success();
  files_.push_back(json::Object{{"path", place}, {"link", openmpName}});
  return about(place,
               llvm::errorCodeToError(fs::create_link(openmpName, joinPath(folder_, place))));
}

Expected<BundleSummary> Bundler::finish() {
  const std::string glibc = "2." + std::to_string(glibc_);
  const bool needsGpu = !request_.withVirtual && !images_.empty();
  summary_.libraries = copied_.size();
  summary_.needs = {"glibc " + glibc + " or later"};
  if (needsGpu)
    summary_.needs.emplace_back("an NVIDIA GPU and its driver");
  llvm::append_range(summary_.needs, leftOut_);
  summary_.manifest = printed(json::Object{
      {"version", manifestVersion},
      {"opencuda", productVersion()},
      {"program", jsonText(summary_.launcher)},
      {"virtual_gpu", request_.withVirtual},
      {"images", json::Array(images_)},
      {"needs", json::Object{{"glibc", glibc},
                             {"gpu", needsGpu},
                             {"libraries", json::Array(llvm::map_range(leftOut_, jsonText))}}},
      {"files", std::move(files_)}});
  if (Error error = writeFile(joinPath(folder_, manifestName), summary_.manifest))
    return error;
  return summary_;
}

Expected<BundleSummary> Bundler::run() {
  if (Error error = addProgram())
    return error;
  for (const std::string &plugin : request_.plugins)
    if (Error error = addOpenedLibrary(plugin))
      return error;
  if (request_.withVirtual)
    if (Error error = addVirtualGpu())
      return error;
  if (Error error = addOpenmpAlias())
    return error;
  return finish();
}

} // namespace

Expected<BundleSummary> writeBundle(const BundleRequest &request, StringRef folder) {
  return Bundler(request, folder).run();
}

Expected<std::vector<std::string>> listedFiles(StringRef folder) {
  auto text = readFile(joinPath(folder, manifestName));
  auto manifest = text ? json::parse(*text) : text.takeError();
  if (!manifest)
    return manifest.takeError();
  const json::Object *root = manifest->getAsObject();
  if (!root || !root->get("opencuda") || root->getInteger("version") != manifestVersion ||
      !root->getArray("files"))
    return failure(llvm::Twine(manifestName) + " is not that of a bundle of version " +
                   llvm::Twine(manifestVersion));
  std::vector<std::string> paths{manifestName};
  for (const json::Value &file : *root->getArray("files"))
    if (const json::Object *fields = file.getAsObject())
      paths.push_back(fields->getString("path").value_or("").str());
  return paths;
}

} // namespace opencuda::deploy
