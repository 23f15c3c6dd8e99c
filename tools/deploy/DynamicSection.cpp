#include "tools/deploy/DynamicSection.h"

#include "driver/support/Errors.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELF.h>

namespace opencuda::deploy {

using llvm::StringRef;
using namespace llvm::ELF;

bool DynamicSection::Entry::isSearchPath() const { return tag == DT_RPATH || tag == DT_RUNPATH; }

llvm::Expected<DynamicSection> DynamicSection::of(std::string &file) {
  if (!file.starts_with(ElfMagic))
    return failure("it is not an ELF program or library");
  auto elf = llvm::object::ELF64LEFile::create(file);
  if (!elf)
    return elf.takeError();
  if (elf->getHeader().e_machine != EM_X86_64)
    return failure("it is not for x86-64");
  auto sections = elf->sections();
  if (!sections)
    return sections.takeError();
  if (sections->empty())
    return failure("its section table has been removed");

  DynamicSection result;
  result.isProgram_ = elf->getHeader().e_type == ET_EXEC;
  for (const auto &section : *sections) {
    if (section.sh_type != SHT_DYNAMIC)
      continue;
    auto entries = elf->getSectionContentsAsArray<Entry>(section);
    auto strings = entries ? elf->getLinkAsStrtab(section) : entries.takeError();
    if (!strings)
      return strings.takeError();
    result.entries_ = {const_cast<Entry *>(entries->data()), entries->size()};
    result.strings_ = {const_cast<char *>(strings->data()), strings->size()};
  }
  result.isProgram_ |= llvm::any_of(result.entries_, [](const Entry &entry) {
    return entry.tag == DT_FLAGS_1 && (entry.value & DF_1_PIE);
  });
  return result;
}

StringRef DynamicSection::textOf(const Entry &entry) const {
  return llvm::toStringRef(strings_).substr(entry.value).split('\0').first;
}

std::vector<std::string> DynamicSection::neededLibraries() const {
  std::vector<std::string> names;
  for (const Entry &entry : entries_)
    if (entry.tag == DT_NEEDED)
      names.push_back(textOf(entry).str());
  return names;
}

unsigned DynamicSection::newestGlibc() const {
  unsigned newest = 0;
  for (StringRef name : llvm::split(llvm::toStringRef(strings_), '\0'))
    if (unsigned minor = 0; name.consume_front("GLIBC_2.") && !name.consumeInteger(10, minor))
      newest = std::max(newest, minor);
  return newest;
}

void DynamicSection::dropFoldersOfLibraries() {
  for (Entry &entry : entries_)
    if (entry.tag == DT_NEEDED)
      entry.value += textOf(entry).rfind('/') + 1;
}

void DynamicSection::dropSearchPath() {
  std::ranges::fill(std::ranges::remove_if(entries_, &Entry::isSearchPath), Entry{DT_NULL, 0});
}

bool DynamicSection::replaceSearchPath(StringRef folder) {
  auto *path = std::ranges::find_if(entries_, &Entry::isSearchPath);
  if (path == entries_.end() || textOf(*path).size() < folder.size())
    return false;
  const std::uint64_t offset = path->value;
  *std::ranges::copy(folder, &strings_[offset]).out = '\0';
  // Unlike DT_RUNPATH, this passes on to the libraries and comes before LD_LIBRARY_PATH.
  for (Entry &entry : entries_)
    if (entry.isSearchPath())
      entry = {DT_RPATH, offset};
  return true;
}

} // namespace opencuda::deploy
