// Precompiled headers on disk, each with what it was made from.
#pragma once

#include "base/cache/Cache.h"

#include <map>

namespace opencuda {

/// Every path that the preprocessor looked at, found or not, with its stamp. A new header that
/// would shadow an old one changes the stamp of a path that was missing.
using Lookups = std::map<std::string, std::string>;

struct Stamp {
  std::string text;
  /// Changed so lately that another change could leave the same stamp.
  bool unsettled = false;
};

/// Differs after any change to the file, even one that keeps its size and modification time.
Stamp stampOf(const std::string &path);

/// The user's cache. If that is off or unusable, one in `scratch`, which this build's jobs share.
std::optional<Cache> openHeaderCache(llvm::StringRef scratch);

/// `precompiled` is empty for headers that cannot be precompiled, which is worth remembering too.
Cache::Entry makeHeaderEntry(llvm::StringRef key, const Lookups &lookups,
                             llvm::StringRef precompiled);

/// Nothing if the entry is missing, damaged or out of date.
std::optional<Cache::Entry> findHeaderEntry(const Cache &cache, llvm::StringRef key);

llvm::StringRef precompiledIn(const Cache::Entry &entry);

} // namespace opencuda
