#include "tools/migrate/command/OutputFolder.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Json.h"
#include "tools/sources/Project.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SHA256.h>

namespace opencuda::migrate {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;
using llvm::Error;
using llvm::StringRef;

constexpr int recordVersion = 1;

std::string sha256(StringRef text) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text)), /*LowerCase=*/true);
}

Error readRecord(StringRef file, std::map<std::string, std::string> &digests) {
  auto text = readFile(file);
  auto value = text ? json::parse(*text) : text.takeError();
  if (!value)
    return value.takeError();
  json::Path::Root root;
  json::ObjectMapper record(*value, root);
  int version = 0;
  if (record && record.map("version", version) && version > recordVersion)
    return failure("a later release of OpenCUDA wrote it");
  return version > 0 && record.map("files", digests) ? Error::success() : root.getError();
}

Error writeWithFolders(const std::string &file, StringRef text) {
  const StringRef folder = llvm::sys::path::parent_path(file);
  if (const std::error_code error = fs::create_directories(folder))
    return failure("cannot make '" + folder + "': " + error.message());
  return writeFile(file, text);
}

} // namespace

llvm::Expected<OutputFolder> OutputFolder::open(std::string path, bool force) {
  OutputFolder folder(std::move(path), force);
  const std::string record = joinPath(folder.path_, migrationRecord);
  if (Error error = fs::exists(record) ? readRecord(record, folder.digests_) : Error::success()) {
    const std::string cause = toString(std::move(error));
    if (!force)
      return failure("cannot tell from '" + record + "' which files you have edited: " + cause +
                     "\n  --force overwrites them all");
  }
  return folder;
}

Error OutputFolder::writeAll(llvm::ArrayRef<OutputFile> files, std::vector<std::string> &kept) {
  for (const OutputFile &file : files) {
    const std::string path = joinPath(path_, file.path);
    std::optional<std::string> present;
    if (Error error = fs::exists(path) ? readFile(path).moveInto(present) : Error::success())
      return error;
    const std::string key = jsonText(file.path);
    // An unchanged file keeps its time, so that make has nothing to do.
    if (present != file.text) {
      if (present && !force_ && (!digests_.contains(key) || digests_[key] != sha256(*present))) {
        kept.push_back(path);
        continue;
      }
      if (Error error = writeWithFolders(path, file.text))
        return error;
    }
    digests_[key] = sha256(file.text);
  }
  return Error::success();
}

llvm::Expected<std::vector<std::string>> OutputFolder::write(llvm::ArrayRef<OutputFile> files) {
  std::vector<std::string> kept;
  Error error = writeAll(files, kept);
  json::Object record;
  for (const auto &[file, digest] : digests_)
    record[file] = digest;
  // Also after a failure, or the files written so far would pass for the user's.
  Error unrecorded = writeWithFolders(
      joinPath(path_, migrationRecord),
      printed(json::Object{{"version", recordVersion}, {"files", std::move(record)}}));
  if (Error either = joinErrors(std::move(error), std::move(unrecorded)))
    return either;
  return kept;
}

} // namespace opencuda::migrate
