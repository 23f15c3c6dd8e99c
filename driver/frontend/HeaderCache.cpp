#include "driver/frontend/HeaderCache.h"

#include <sys/stat.h>

namespace opencuda {
namespace {

// An entry holds "STAMP PATH\n" lines, NULs up to a word boundary, and the precompiled header.
constexpr Cache::Kind headers = {
    .subfolder = "headers-1", .sizeBound = 2ULL << 30, .isMapped = true};
constexpr size_t wordSize = 8;
constexpr time_t settlingSeconds = 2;

bool isCurrent(llvm::StringRef lookups) {
  return llvm::all_of(llvm::split(lookups.rtrim('\n'), '\n'), [](llvm::StringRef line) {
    const auto [stamp, path] = line.split(' ');
    return line.empty() || stampOf(path.str()).text == stamp;
  });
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

std::optional<Cache> openHeaderCache(llvm::StringRef scratch) {
  std::optional<Cache> users = Cache::open(headers);
  return users ? users : Cache::openIn(scratch, headers);
}

Cache::Entry makeHeaderEntry(llvm::StringRef key, const Lookups &lookups,
                             llvm::StringRef precompiled) {
  std::string contents;
  for (const auto &[path, stamp] : lookups)
    contents.append(stamp).append(" ").append(path).append("\n");
  contents.resize(llvm::alignTo(contents.size() + 1, wordSize));
  contents += precompiled;
  return Cache::Entry::make(key, contents);
}

std::optional<Cache::Entry> findHeaderEntry(const Cache &cache, llvm::StringRef key) {
  std::optional<Cache::Entry> entry = cache.find(key);
  return entry && isCurrent(entry->contents().split('\0').first) ? std::move(entry) : std::nullopt;
}

llvm::StringRef precompiledIn(const Cache::Entry &entry) {
  return entry.contents().substr(llvm::alignTo(entry.contents().find('\0') + 1, wordSize));
}

} // namespace opencuda
