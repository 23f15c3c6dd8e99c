#include "driver/frontend/HeaderCache.h"

#include "base/cache/Folder.h"
#include "driver/support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/xxhash.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace opencuda {
namespace {

// An entry: a digest of all that follows it; "STAMP PATH\n" lines; NULs up to a word boundary;
// the contents. The format's version is in the folder's name.
constexpr const char *subfolder = "headers-1";
constexpr size_t digestSize = 32;
constexpr size_t wordSize = 8;
constexpr uint64_t sizeBound = 2ULL << 30;
constexpr time_t settlingSeconds = 2;

std::string digestOf(llvm::StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash.high64, true, digestSize / 2) +
         llvm::utohexstr(hash.low64, true, digestSize / 2);
}

bool isCurrent(llvm::StringRef lookups) {
  return llvm::all_of(llvm::split(lookups.rtrim('\n'), '\n'), [](llvm::StringRef line) {
    const auto [stamp, path] = line.split(' ');
    return line.empty() || stampOf(path.str()).text == stamp;
  });
}

HeaderCache::Entry entryIn(std::unique_ptr<llvm::MemoryBuffer> file) {
  const llvm::StringRef bytes = file->getBuffer();
  return {bytes.substr(llvm::alignTo(bytes.find('\0') + 1, wordSize)), std::move(file),
          bytes.take_front(digestSize).str()};
}

} // namespace

Stamp stampOf(const std::string &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0)
    return {"missing"};
  if (S_ISDIR(status.st_mode))
    return {"folder"};
  return {std::to_string(status.st_ino) + ":" + std::to_string(status.st_size) + ":" +
              std::to_string(status.st_ctim.tv_sec) + "." + std::to_string(status.st_ctim.tv_nsec),
          std::abs(time(nullptr) - status.st_ctim.tv_sec) <= settlingSeconds};
}

std::optional<HeaderCache> HeaderCache::open(llvm::StringRef scratch) {
  std::optional<std::string> folder = cache::userFolder(subfolder);
  if (!folder)
    folder = cache::privateFolder(scratch, subfolder);
  return folder ? std::optional(HeaderCache(*folder)) : std::nullopt;
}

HeaderCache::Turn HeaderCache::waitForTurn(llvm::StringRef key) const {
  // One byte of an empty file for each key. Where it cannot be locked, work is only repeated.
  const int file = ::open(joinPath(folder_, "turns").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  struct flock byte = {.l_type = F_WRLCK, .l_start = uint32_t(llvm::xxh3_64bits(key)), .l_len = 1};
  fcntl(file, F_OFD_SETLKW, &byte);
  return Turn([file] { close(file); });
}

std::string HeaderCache::pathOf(llvm::StringRef key) const {
  // pruneCache touches only files with this prefix.
  return joinPath(folder_, "llvmcache-" + digestOf(key));
}

HeaderCache::Entry HeaderCache::Entry::make(const Lookups &lookups, llvm::StringRef contents) {
  std::string body;
  for (const auto &[path, stamp] : lookups)
    body.append(stamp).append(" ").append(path).append("\n");
  body.resize(llvm::alignTo(body.size() + 1, wordSize));
  body += contents;
  return entryIn(llvm::MemoryBuffer::getMemBufferCopy(digestOf(body) + body));
}

std::optional<HeaderCache::Entry> HeaderCache::find(llvm::StringRef key) const {
  auto file = llvm::MemoryBuffer::getFile(pathOf(key));
  if (!file)
    return std::nullopt;
  const llvm::StringRef body = (*file)->getBuffer().substr(digestSize);
  if (!(*file)->getBuffer().starts_with(digestOf(body)) || !isCurrent(body.split('\0').first))
    return std::nullopt;
  return entryIn(std::move(*file));
}

void HeaderCache::store(llvm::StringRef key, const Entry &entry) const {
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(10);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = sizeBound;
  llvm::pruneCache(folder_, policy);
  llvm::consumeError(writeFile(pathOf(key), entry.file->getBuffer()));
}

} // namespace opencuda
