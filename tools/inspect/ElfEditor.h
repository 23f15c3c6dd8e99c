// Makes a section of a 64-bit ELF file smaller, and the file with it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <elf.h>

#include <string>
#include <vector>

namespace opencuda::inspect {

/// Puts `replacement`, which is no longer, in place of `size` bytes of a section.
struct Edit {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::string replacement;
};

/// `edits` are in order and do not overlap.
std::string applyEdits(llvm::StringRef bytes, llvm::ArrayRef<Edit> edits);

class ElfEditor {
public:
  static llvm::Expected<ElfEditor> open(llvm::StringRef bytes);

  bool isLinked() const { return header_.e_type != ET_REL; }
  size_t sectionCount() const { return sections_.size(); }
  llvm::StringRef name(size_t section) const;
  /// Valid until the next shrink().
  llvm::StringRef contents(size_t section) const;
  std::uint64_t offset(size_t section) const { return sections_[section].sh_offset; }

  /// Whatever refers to the start of something in the section follows it. In a linked file, the
  /// edits must cover each fat binary of the section, and no other address changes.
  llvm::Error shrink(size_t section, llvm::ArrayRef<Edit> edits);

  std::string finish() &&;

private:
  class Moves;

  void moveSymbols(size_t section, const Moves &moves);
  llvm::Error moveAddends(size_t section, const Moves &moves);
  llvm::Error movePointers(size_t section, const Moves &moves, llvm::ArrayRef<Edit> edits);
  llvm::Error splitSegment(std::uint64_t start, std::uint64_t end);
  llvm::Error cut(std::uint64_t start, std::uint64_t end);

  template <typename Record, typename Change>
  void changeRecords(const Elf64_Shdr &table, Change change);

  std::string bytes_;
  Elf64_Ehdr header_ = {};
  std::vector<Elf64_Shdr> sections_;
  std::vector<Elf64_Phdr> segments_;
  size_t namesSection_ = 0;
};

} // namespace opencuda::inspect
