#include "tools/inspect/ElfEditor.h"

#include "driver/support/Errors.h"
#include "offload/image/Bytes.h"
#include "tools/binary/DeviceSections.h"

#include <map>

namespace opencuda::inspect {
namespace {

using image::readAt;
using image::sliceAt;
using image::writeAt;
using llvm::Error;
using llvm::StringRef;

/// The word before a pointer to a fat binary: in CUDA's wrapper, of either version, and in our
/// OpenMP module record.
constexpr std::uint64_t wordsBeforePointer[] = {0x1'466243b1, 0x2'466243b1, 1};

/// SHT_CREL, which <elf.h> lacks.
constexpr std::uint32_t compactRelocations = 0x40000014;

Error damaged(std::uint64_t offset, const llvm::Twine &cause) {
  return binary::damaged("the ELF file", offset, cause);
}

std::uint64_t storedSize(const Elf64_Shdr &section) {
  return section.sh_type == SHT_NOBITS || section.sh_type == SHT_NULL ? 0 : section.sh_size;
}

template <typename Record>
Error readTable(StringRef bytes, std::uint64_t offset, std::uint64_t count,
                std::vector<Record> &table) {
  if (count > bytes.size() || !sliceAt(bytes, offset, count * sizeof(Record)))
    return damaged(offset, "a table of headers is cut short");
  for (std::uint64_t index = 0; index < count; ++index)
    table.push_back(*readAt<Record>(bytes, offset + index * sizeof(Record)));
  return Error::success();
}

template <typename Record>
void writeTable(std::string &bytes, std::uint64_t offset, const std::vector<Record> &table) {
  for (const auto &[index, record] : llvm::enumerate(table))
    writeAt(bytes, offset + index * sizeof(Record), record);
}

} // namespace

/// Where each offset in a section goes.
class ElfEditor::Moves {
public:
  explicit Moves(llvm::ArrayRef<Edit> edits) {
    std::uint64_t saved = 0;
    for (const Edit &edit : edits)
      savedUpTo_[edit.offset + edit.size] = saved += edit.size - edit.replacement.size();
  }

  std::uint64_t operator()(std::uint64_t offset) const {
    // A PC-relative addend falls a few bytes short of what it means.
    constexpr std::uint64_t bias = 8;
    const auto later = savedUpTo_.upper_bound(offset + bias);
    return later == savedUpTo_.begin() ? offset : offset - std::prev(later)->second;
  }

private:
  std::map<std::uint64_t, std::uint64_t> savedUpTo_;
};

std::string applyEdits(StringRef bytes, llvm::ArrayRef<Edit> edits) {
  std::string result;
  std::uint64_t done = 0;
  for (const Edit &edit : edits) {
    result.append(bytes.slice(done, edit.offset)).append(edit.replacement);
    done = edit.offset + edit.size;
  }
  return result.append(bytes.substr(done));
}

llvm::Expected<ElfEditor> ElfEditor::open(StringRef bytes) {
  const auto header = readAt<Elf64_Ehdr>(bytes, 0);
  if (!header || header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB)
    return failure("only 64-bit little-endian ELF files can be pruned");
  ElfEditor editor;
  editor.header_ = *header;
  // Numbers too large for the file header are in section 0.
  const auto first = readAt<Elf64_Shdr>(bytes, header->e_shoff).value_or(Elf64_Shdr{});
  editor.namesSection_ = header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx;
  if (Error error = readTable(bytes, header->e_shoff,
                              header->e_shnum ? header->e_shnum : first.sh_size, editor.sections_))
    return error;
  if (Error error = readTable(bytes, header->e_phoff, header->e_phnum, editor.segments_))
    return error;
  if (editor.namesSection_ >= editor.sections_.size())
    return damaged(header->e_shoff, "its sections have no names");
  for (const Elf64_Shdr &section : editor.sections_)
    if (storedSize(section) && !sliceAt(bytes, section.sh_offset, section.sh_size))
      return damaged(section.sh_offset, "a section runs past its end");
  editor.bytes_ = bytes;
  return editor;
}

StringRef ElfEditor::name(size_t section) const {
  return contents(namesSection_).substr(sections_[section].sh_name).split('\0').first;
}

StringRef ElfEditor::contents(size_t section) const {
  return StringRef(bytes_).substr(offset(section), storedSize(sections_[section]));
}

template <typename Record, typename Change>
void ElfEditor::changeRecords(const Elf64_Shdr &table, Change change) {
  for (std::uint64_t at = 0; at + sizeof(Record) <= storedSize(table); at += sizeof(Record)) {
    Record record = *readAt<Record>(bytes_, table.sh_offset + at);
    change(record, table.sh_offset + at);
    writeAt(bytes_, table.sh_offset + at, record);
  }
}

void ElfEditor::moveSymbols(size_t section, const Moves &moves) {
  const std::uint64_t base = isLinked() ? sections_[section].sh_addr : 0;
  for (const Elf64_Shdr &table : sections_)
    if (table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM)
      changeRecords<Elf64_Sym>(table, [&](Elf64_Sym &symbol, std::uint64_t) {
        if (symbol.st_shndx != section)
          return;
        const std::uint64_t start = symbol.st_value - base;
        symbol.st_size = moves(start + symbol.st_size) - moves(start);
        symbol.st_value = base + moves(start);
      });
}

Error ElfEditor::moveAddends(size_t section, const Moves &moves) {
  for (const Elf64_Shdr &table : sections_) {
    if (table.sh_type == SHT_REL || table.sh_type == compactRelocations ||
        (table.sh_type == SHT_RELA && table.sh_info == section))
      return failure("its relocations are of a form that prune does not know");
    if (table.sh_type != SHT_RELA || table.sh_link >= sections_.size())
      continue;
    changeRecords<Elf64_Rela>(table, [&](Elf64_Rela &relocation, std::uint64_t) {
      const auto symbol = readAt<Elf64_Sym>(contents(table.sh_link),
                                            ELF64_R_SYM(relocation.r_info) * sizeof(Elf64_Sym));
      if (symbol && symbol->st_shndx == section)
        relocation.r_addend =
            moves(symbol->st_value + relocation.r_addend) - moves(symbol->st_value);
    });
  }
  return Error::success();
}

/// A pointer is in a dynamic relocation's addend, in the data itself, or in both.
Error ElfEditor::movePointers(size_t section, const Moves &moves, llvm::ArrayRef<Edit> edits) {
  const std::uint64_t base = sections_[section].sh_addr;
  std::map<std::uint64_t, bool> found;
  for (const Edit &edit : edits)
    if (moves(edit.offset) != edit.offset)
      found[base + edit.offset] = false;
  const auto move = [&](auto &address) {
    if (const auto target = found.find(address); target != found.end()) {
      target->second = true;
      address = base + moves(address - base);
    }
  };
  for (const auto &[index, table] : llvm::enumerate(sections_)) {
    if (!(table.sh_flags & SHF_ALLOC) || table.sh_flags & SHF_EXECINSTR || index == section)
      continue;
    if (table.sh_type == SHT_RELA)
      changeRecords<Elf64_Rela>(table, [&](Elf64_Rela &relocation, std::uint64_t) {
        if (ELF64_R_SYM(relocation.r_info) == 0)
          move(relocation.r_addend);
      });
    else if (table.sh_type == SHT_PROGBITS)
      changeRecords<std::uint64_t>(table, [&](std::uint64_t &word, std::uint64_t at) {
        if (llvm::is_contained(wordsBeforePointer, readAt<std::uint64_t>(bytes_, at - 8)))
          move(word);
      });
  }
  for (const auto &[address, isFound] : found)
    if (!isFound)
      return failure("the module at offset " + llvm::Twine(address - base + offset(section)) +
                     " is reached in a way that prune does not know"
                     "\n  prune the objects instead, and link again");
  return Error::success();
}

/// Leaves the range out of the segment that loads it. The rest keeps its addresses.
Error ElfEditor::splitSegment(std::uint64_t start, std::uint64_t end) {
  const auto segment = llvm::find_if(segments_, [&](const Elf64_Phdr &segment) {
    return segment.p_type == PT_LOAD && segment.p_offset <= start &&
           end - segment.p_offset <= segment.p_filesz;
  });
  if (segment == segments_.end())
    return damaged(start, "its GPU code is in no segment");
  Elf64_Phdr rest = *segment;
  const std::uint64_t skipped = end - segment->p_offset;
  for (std::uint64_t *place : {&rest.p_offset, &rest.p_vaddr, &rest.p_paddr})
    *place += skipped;
  rest.p_filesz -= skipped;
  rest.p_memsz -= skipped;
  segment->p_filesz = segment->p_memsz = start - segment->p_offset;
  if (rest.p_memsz == 0)
    return Error::success();
  // The table has no room to grow. Nothing needs the notes' header to run, and tools find the
  // notes by their sections.
  segments_.insert(std::next(segment), rest);
  const auto notes = std::ranges::find(segments_, PT_NOTE, &Elf64_Phdr::p_type);
  if (notes == segments_.end())
    return failure("it has no program header to spare\n  link it with -Wl,--build-id");
  segments_.erase(notes);
  return Error::success();
}

/// Removes as much of the range as leaves what follows aligned.
Error ElfEditor::cut(std::uint64_t start, std::uint64_t end) {
  std::uint64_t alignment = alignof(Elf64_Shdr);
  for (const Elf64_Shdr &section : sections_)
    if (section.sh_offset >= end)
      alignment = std::max(alignment, section.sh_addralign);
  for (const Elf64_Phdr &segment : segments_)
    alignment = std::max(alignment, segment.p_align);
  const std::uint64_t size = (end - start) / alignment * alignment;
  if (size == 0)
    return Error::success();
  if (isLinked())
    if (Error error = splitSegment(start, end))
      return error;
  bytes_.erase(start, size);
  const auto shift = [&](std::uint64_t &offset) { offset -= offset >= end ? size : 0; };
  shift(header_.e_shoff);
  shift(header_.e_phoff);
  for (Elf64_Shdr &section : sections_)
    shift(section.sh_offset);
  for (Elf64_Phdr &segment : segments_)
    shift(segment.p_offset);
  return Error::success();
}

Error ElfEditor::shrink(size_t section, llvm::ArrayRef<Edit> edits) {
  const std::uint64_t start = offset(section);
  const std::uint64_t end = start + contents(section).size();
  const auto overlaps = [&](std::uint64_t offset, std::uint64_t size) {
    return size > 0 && offset < end && offset + size > start;
  };
  if (overlaps(header_.e_shoff, sections_.size() * sizeof(Elf64_Shdr)) ||
      overlaps(header_.e_phoff, segments_.size() * sizeof(Elf64_Phdr)) ||
      overlaps(0, sizeof(Elf64_Ehdr)) || llvm::count_if(sections_, [&](const Elf64_Shdr &other) {
                                           return overlaps(other.sh_offset, storedSize(other));
                                         }) > 1)
    return damaged(start, "its GPU code overlaps another part");
  if (section >= SHN_LORESERVE)
    return failure("it has too many sections to be pruned");

  std::string shrunk = applyEdits(contents(section), edits);
  const Moves moves(edits);
  if (Error error = isLinked() ? movePointers(section, moves, edits) : moveAddends(section, moves))
    return error;
  moveSymbols(section, moves);
  sections_[section].sh_size = shrunk.size();
  const std::uint64_t newEnd = start + shrunk.size();
  shrunk.resize(end - start);
  bytes_.replace(start, shrunk.size(), shrunk);
  return cut(newEnd, end);
}

std::string ElfEditor::finish() && {
  writeAt(bytes_, 0, header_);
  writeTable(bytes_, header_.e_shoff, sections_);
  writeTable(bytes_, header_.e_phoff, segments_);
  return std::move(bytes_);
}

} // namespace opencuda::inspect
