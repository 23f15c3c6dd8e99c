// Precompiled headers on disk. An entry is one file, replaced in one step and checked whole on
// every use, so builds that run side by side, get killed or fill the disk cannot spoil it.
#pragma once

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/MemoryBuffer.h>

#include <functional>
#include <map>
#include <optional>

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

class HeaderCache {
public:
  struct Entry {
    /// Empty for headers that cannot be precompiled, which is worth remembering too.
    llvm::StringRef contents;
    std::unique_ptr<llvm::MemoryBuffer> file;
    /// Names these very bytes.
    std::string digest;

    static Entry make(const Lookups &lookups, llvm::StringRef contents);
  };

  /// Ends with this object, or with its process.
  using Turn = llvm::scope_exit<std::function<void()>>;

  /// The user's cache. If OPENCUDA_CACHE is `off`, or the folder cannot be made or is another
  /// user's, one in `scratch`, which the jobs of this build share.
  static std::optional<HeaderCache> open(llvm::StringRef scratch);

  /// Waits for any job that is making this entry, so that it is made only once.
  Turn waitForTurn(llvm::StringRef key) const;

  /// Nothing if the entry is missing, damaged or out of date.
  std::optional<Entry> find(llvm::StringRef key) const;

  /// A failure only costs time later, and is not reported.
  void store(llvm::StringRef key, const Entry &entry) const;

private:
  explicit HeaderCache(std::string folder) : folder_(std::move(folder)) {}
  std::string pathOf(llvm::StringRef key) const;

  std::string folder_;
};

} // namespace opencuda
