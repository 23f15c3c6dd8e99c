// Edits to the part of an ELF file that tells the dynamic linker what to load, and from where. None
// changes the file's size.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <cstdint>

#include <string>
#include <vector>

namespace opencuda::deploy {

class DynamicSection {
public:
  /// Edits go to `file`, which must outlive the result. A static program has an empty section.
  static llvm::Expected<DynamicSection> of(std::string &file);

  bool isProgram() const { return isProgram_; }
  std::vector<std::string> neededLibraries() const;
  /// The N of the newest GLIBC_2.N that it names.
  unsigned newestGlibc() const;

  /// Makes it look for each library by its name, where it was linked by a path.
  void dropFoldersOfLibraries();
  /// Leaves a library with the search path of the program that loads it.
  void dropSearchPath();
  /// Makes `folder` the search path of a program and of all that it loads. It is written over the
  /// old path, so this fails if that is shorter.
  bool replaceSearchPath(llvm::StringRef folder);

private:
  struct Entry {
    std::int64_t tag;
    std::uint64_t value;

    bool isSearchPath() const;
  };

  llvm::StringRef textOf(const Entry &entry) const;

  bool isProgram_ = false;
  llvm::MutableArrayRef<Entry> entries_;
  llvm::MutableArrayRef<char> strings_;
};

} // namespace opencuda::deploy
