#include "tools/binary/Libraries.h"

#include "driver/support/Errors.h"
#include "driver/support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <glob.h>

#include <deque>

namespace opencuda::binary {
namespace {

using llvm::Error;
using llvm::StringRef;
using Elf = llvm::object::ELF64LEFile;
using Folders = std::vector<std::string>;

/// What a file's dynamic section says.
struct Linkage {
  std::string path;
  unsigned machine = llvm::ELF::EM_NONE;
  std::vector<std::string> needed;
  /// Unlike `runpath`, this also serves the libraries that the file loads.
  Folders rpath;
  Folders runpath;
};

Folders splitFolders(StringRef list) {
  llvm::SmallVector<StringRef> folders;
  llvm::SplitString(list, folders, ":");
  return {folders.begin(), folders.end()};
}

Folders withOrigin(StringRef list, StringRef file) {
  const StringRef parent = llvm::sys::path::parent_path(file);
  Folders folders = splitFolders(list);
  for (std::string &folder : folders)
    if (StringRef rest = folder; rest.consume_front("$ORIGIN") || rest.consume_front("${ORIGIN}"))
      folder = ((parent.empty() ? "." : parent) + rest).str();
  return folders;
}

Error readDynamicSection(const Elf &elf, const Elf::Elf_Shdr &section, Linkage &linkage) {
  StringRef strings;
  if (Error error = elf.getLinkAsStrtab(section).moveInto(strings))
    return error;
  auto entries = elf.getSectionContentsAsArray<Elf::Elf_Dyn>(section);
  if (!entries)
    return entries.takeError();
  for (const Elf::Elf_Dyn &entry : *entries) {
    const auto text = [&] { return strings.substr(entry.getVal()).split('\0').first; };
    if (entry.getTag() == llvm::ELF::DT_NEEDED)
      linkage.needed.push_back(text().str());
    else if (entry.getTag() == llvm::ELF::DT_RPATH)
      linkage.rpath = withOrigin(text(), linkage.path);
    else if (entry.getTag() == llvm::ELF::DT_RUNPATH)
      linkage.runpath = withOrigin(text(), linkage.path);
  }
  if (!linkage.runpath.empty())
    linkage.rpath.clear();
  return Error::success();
}

llvm::Expected<Linkage> readLinkage(StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return llvm::errorCodeToError(file.getError());
  Linkage linkage = {.path = path.str()};
  const StringRef bytes = (*file)->getBuffer();
  if (!bytes.starts_with(llvm::ELF::ElfMagic) ||
      llvm::object::getElfArchType(bytes) !=
          std::pair<unsigned char, unsigned char>(llvm::ELF::ELFCLASS64, llvm::ELF::ELFDATA2LSB))
    return linkage;
  auto elf = Elf::create(bytes);
  if (!elf)
    return elf.takeError();
  linkage.machine = elf->getHeader().e_machine;
  auto sections = elf->sections();
  if (!sections)
    return sections.takeError();
  for (const Elf::Elf_Shdr &section : *sections)
    if (section.sh_type == llvm::ELF::SHT_DYNAMIC)
      if (Error error = readDynamicSection(*elf, section, linkage))
        return error;
  return linkage;
}

/// The folders that ldconfig is told to search, then those built into the dynamic linker.
Folders systemFolders() {
  Folders folders;
  glob_t files = {};
  glob("/etc/ld.so.conf.d/*.conf", 0, nullptr, &files);
  glob("/etc/ld.so.conf", GLOB_APPEND, nullptr, &files);
  for (const char *file : llvm::ArrayRef(files.gl_pathv, files.gl_pathc)) {
    const std::string text = expectedToOptional(readFile(file)).value_or("");
    for (const StringRef line : llvm::split(text, '\n'))
      if (const StringRef folder = line.split('#').first.trim(); folder.starts_with("/"))
        folders.push_back(folder.str());
  }
  globfree(&files);
  folders.insert(folders.end(), {"/lib64", "/usr/lib64", "/lib", "/usr/lib"});
  return folders;
}

Folders searchOrder(const Linkage &user) {
  static const Folders system = systemFolders();
  Folders folders = user.runpath.empty() ? user.rpath : Folders();
  if (const char *variable = std::getenv("LD_LIBRARY_PATH"))
    llvm::append_range(folders, splitFolders(variable));
  llvm::append_range(folders, user.runpath);
  llvm::append_range(folders, system);
  return folders;
}

/// Empty if there is no such library for the user's processor.
llvm::Expected<std::optional<Linkage>> locate(StringRef name, const Linkage &user) {
  for (const std::string &folder : name.contains('/') ? Folders{""} : searchOrder(user)) {
    const std::string path = joinPath(folder, name);
    if (!llvm::sys::fs::is_regular_file(path))
      continue;
    auto linkage = readLinkage(path);
    if (!linkage)
      return failure(path + ": " + toString(linkage.takeError()));
    if (linkage->machine != user.machine)
      continue;
    llvm::append_range(linkage->rpath, user.rpath);
    return std::move(*linkage);
  }
  return std::nullopt;
}

} // namespace

llvm::Expected<std::vector<Library>> findLibraries(StringRef path) {
  // A program's $ORIGIN is where it really is, not where a link to it is.
  llvm::SmallString<128> real;
  if (const std::error_code error = llvm::sys::fs::real_path(path, real))
    return llvm::errorCodeToError(error);
  std::deque<Linkage> pending(1);
  if (Error error = readLinkage(real).moveInto(pending.front()))
    return error;

  std::vector<Library> libraries;
  llvm::StringSet<> seen;
  for (; !pending.empty(); pending.pop_front()) {
    const Linkage &user = pending.front();
    for (const std::string &name : user.needed) {
      if (!seen.insert(name).second)
        continue;
      auto found = locate(name, user);
      if (!found)
        return found.takeError();
      libraries.push_back({name, *found ? (*found)->path : ""});
      if (*found)
        pending.push_back(std::move(**found));
    }
  }
  return libraries;
}

} // namespace opencuda::binary
