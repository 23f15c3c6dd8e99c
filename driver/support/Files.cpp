#include "driver/support/Files.h"

#include "driver/support/Errors.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <cstdlib>

namespace opencuda {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAll(llvm::raw_fd_ostream &stream, llvm::StringRef bytes) {
  (stream << bytes).flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

std::error_code writeInPlace(llvm::StringRef path, llvm::StringRef bytes) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  return error ? error : writeAll(stream, bytes);
}

std::error_code writeAndRename(llvm::StringRef path, llvm::StringRef bytes, unsigned mode) {
  int descriptor = -1;
  llvm::SmallString<128> sibling;
  if (const auto error =
          fs::createUniqueFile(path + ".tmp%%%%%%", descriptor, sibling, fs::OF_None, mode))
    return error;
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  std::error_code error = writeAll(stream, bytes);
  if (!error)
    error = fs::rename(sibling, path);
  if (error)
    std::ignore = fs::remove(sibling);
  return error;
}

} // namespace

std::string joinPath(const llvm::Twine &folder, const llvm::Twine &name) {
  llvm::SmallString<128> path;
  llvm::sys::path::append(path, folder, name);
  return std::string(path);
}

std::string absolutePath(llvm::StringRef folder, llvm::StringRef file) {
  llvm::SmallString<256> result(
      llvm::sys::path::is_absolute(file) || folder.empty() ? file.str() : joinPath(folder, file));
  std::ignore = llvm::sys::fs::make_absolute(result);
  llvm::SmallString<256> real;
  return std::string(llvm::sys::fs::real_path(result, real) ? result : real);
}

llvm::Expected<std::string> readFile(llvm::StringRef path) {
  const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return failure("cannot read '" + path + "': " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

llvm::Error writeFile(llvm::StringRef path, llvm::StringRef bytes, bool executable) {
  // /dev/stdout is a link that may lead to a regular file, and must not be renamed over.
  const bool inPlace = path == "-" || path.starts_with("/dev/std") ||
                       path.starts_with("/dev/fd/") ||
                       (fs::exists(path) && !fs::is_regular_file(path));
  const std::error_code error =
      inPlace
          ? writeInPlace(path, bytes)
          : writeAndRename(path, bytes, executable ? fs::all_all : fs::all_read | fs::all_write);
  if (error)
    return failure("cannot write '" + path + "': " + error.message());
  return llvm::Error::success();
}

llvm::Expected<ScratchFolder> ScratchFolder::create() {
  llvm::SmallString<128> parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  std::string path = joinPath(parent, "opencuda-XXXXXX");
  if (!mkdtemp(path.data()))
    return failure("cannot make a temporary folder in '" + parent +
                   "': " + llvm::errnoAsErrorCode().message() + "\n  set TMPDIR to another");
  return ScratchFolder(std::move(path));
}

ScratchFolder::~ScratchFolder() {
  if (!path_.empty())
    std::ignore = fs::remove_directories(path_);
}

} // namespace opencuda
