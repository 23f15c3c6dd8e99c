// Bytes on disk, by key, shared between processes. An entry is one file, replaced in one step and
// checked whole on every use, so processes that run side by side, get killed or fill the disk
// cannot spoil it. Whatever goes wrong is a miss.
#pragma once

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/MemoryBuffer.h>

#include <functional>
#include <optional>

namespace opencuda {

/// 32 hexadecimal digits.
std::string digestOf(llvm::StringRef bytes);

class Cache {
public:
  struct Kind {
    /// With the version of its entries' format.
    const char *subfolder;
    uint64_t sizeBound;
    /// Mapping is faster than reading, but kills the reader if something cuts the file short.
    bool isMapped = false;
  };

  class Entry {
  public:
    static Entry make(llvm::StringRef key, llvm::StringRef contents);

    /// Aligned to 16 bytes, and followed by a NUL.
    llvm::StringRef contents() const;
    /// Names this key with these very contents.
    llvm::StringRef checksum() const;

  private:
    friend Cache;
    explicit Entry(std::unique_ptr<llvm::MemoryBuffer> file) : file_(std::move(file)) {}

    std::unique_ptr<llvm::MemoryBuffer> file_;
  };

  /// Ends with this object, or with its process.
  using Turn = llvm::scope_exit<std::function<void()>>;

  /// Under OPENCUDA_CACHE or its default. Nothing if that is `off`, or as for openIn.
  static std::optional<Cache> open(const Kind &kind);

  /// Nothing if the folder cannot be made, or if another user could write there and so put code
  /// into this user's programs.
  static std::optional<Cache> openIn(llvm::StringRef parent, const Kind &kind);

  std::optional<Entry> find(llvm::StringRef key) const;
  void store(llvm::StringRef key, const Entry &entry) const;

  /// Waits for any process that is making this entry, so that it is made only once.
  Turn waitForTurn(llvm::StringRef key) const;

private:
  Cache(std::string folder, const Kind &kind) : folder_(std::move(folder)), kind_(kind) {}
  std::string pathOf(llvm::StringRef key) const;

  std::string folder_;
  Kind kind_;
};

} // namespace opencuda
