#include "base/cache/Cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

#include <fcntl.h>
#include <unistd.h>

namespace opencuda {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

// An entry's file is its checksum, then its contents.
constexpr size_t digestSize = 32;

std::string checksumOf(StringRef key, StringRef contents) {
  return digestOf(digestOf(key) + digestOf(contents));
}

} // namespace

std::string digestOf(StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash.high64, true, digestSize / 2) +
         llvm::utohexstr(hash.low64, true, digestSize / 2);
}

Cache::Entry Cache::Entry::make(StringRef key, StringRef contents) {
  auto file = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(digestSize + contents.size());
  llvm::copy(contents, llvm::copy(checksumOf(key, contents), file->getBufferStart()));
  return Entry(std::move(file));
}

StringRef Cache::Entry::contents() const { return file_->getBuffer().substr(digestSize); }

StringRef Cache::Entry::checksum() const { return file_->getBuffer().take_front(digestSize); }

std::optional<Cache> Cache::open(const Kind &kind) {
  llvm::SmallString<128> parent(llvm::sys::Process::GetEnv("OPENCUDA_CACHE").value_or(""));
  if (parent.empty() && llvm::sys::path::cache_directory(parent))
    llvm::sys::path::append(parent, "opencuda");
  if (parent.empty() || parent == "off")
    return std::nullopt;
  return openIn(parent, kind);
}

std::optional<Cache> Cache::openIn(StringRef parent, const Kind &kind) {
  llvm::SmallString<128> folder;
  llvm::sys::path::append(folder, parent, kind.subfolder);
  fs::file_status status;
  if (fs::create_directories(folder, true, fs::owner_all) || fs::status(folder, status) ||
      status.getUser() != geteuid() ||
      (status.permissions() & (fs::group_write | fs::others_write)))
    return std::nullopt;
  return Cache(std::string(folder), kind);
}

/// Pruning touches only files with this prefix.
std::string Cache::pathOf(StringRef key) const { return folder_ + "/llvmcache-" + digestOf(key); }

std::optional<Cache::Entry> Cache::find(StringRef key) const {
  auto file = llvm::MemoryBuffer::getFile(pathOf(key), /*IsText=*/false,
                                          /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/!kind_.isMapped);
  if (!file)
    return std::nullopt;
  Entry entry(std::move(*file));
  if (entry.checksum() != checksumOf(key, entry.contents()))
    return std::nullopt;
  return entry;
}

// LLVM's own atomic write would install signal handlers in the user's program.
void Cache::store(StringRef key, const Entry &entry) const {
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(10);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = kind_.sizeBound;
  llvm::pruneCache(folder_, policy);

  const std::string path = pathOf(key);
  std::string draft = path + "-XXXXXX";
  const int descriptor = mkostemp(draft.data(), O_CLOEXEC);
  if (descriptor < 0)
    return;
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  stream << entry.file_->getBuffer();
  stream.close();
  if (stream.has_error() || fs::rename(draft, path))
    unlink(draft.c_str());
  stream.clear_error();
}

Cache::Turn Cache::waitForTurn(StringRef key) const {
  // One byte of an empty file for each key. Where it cannot be locked, work is only repeated.
  const int file = ::open((folder_ + "/turns").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  struct flock byte = {.l_type = F_WRLCK, .l_start = uint32_t(llvm::xxh3_64bits(key)), .l_len = 1};
  fcntl(file, F_OFD_SETLKW, &byte);
  return Turn([file] { close(file); });
}

} // namespace opencuda
