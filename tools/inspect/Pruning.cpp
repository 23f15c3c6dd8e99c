#include "tools/inspect/Pruning.h"

#include "driver/support/Errors.h"
#include "offload/image/Bytes.h"
#include "offload/image/Fatbin.h"
#include "tools/binary/DeviceSections.h"
#include "tools/binary/Names.h"
#include "tools/inspect/ElfEditor.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Support/Path.h>

#include <set>

namespace opencuda::inspect {
namespace {

using llvm::Error;
using llvm::StringRef;
using Gpus = llvm::ArrayRef<Gpu>;
using Entries = std::vector<const Entry *>;
using Edits = std::vector<Edit>;

/// The virtual GPU runs a cubin by this.
const Entry *sourceOf(const Module &module, const image::Image &cubin) {
  const auto found = llvm::find_if(module.entries, [&](const Entry &entry) {
    return entry.kind() == Kind::Ptx && image::findSourcePtx({&entry.image, 1}, cubin);
  });
  return found == module.entries.end() ? nullptr : &*found;
}

const Entry *newestLtoIr(const Module &module, unsigned sm) {
  const Entry *newest = nullptr;
  for (const Entry &entry : module.entries)
    if (entry.kind() == Kind::LtoIr && image::runsOn(image::Kind::Ptx, entry.image.arch, sm) &&
        (!newest || entry.image.arch > newest->image.arch))
      newest = &entry;
  return newest;
}

/// The records of the images that go. Several images may share one.
std::set<const char *> recordsToDrop(Module &module, Gpus gpus) {
  const Entries kept = imagesToKeep(module, gpus);
  // A link needs some code from each object, and nvcc's empty module is as small as it gets.
  if (kept.empty() && (module.container.empty() || (!errorToBool(probe(module)) && module.empty)))
    return {};
  std::set<const char *> records;
  for (const Entry &entry : module.entries)
    records.insert(entry.record.data());
  for (const Entry *entry : kept)
    records.erase(entry->record.data());
  return records;
}

Edit editContainer(StringRef section, std::string_view bytes,
                   const std::set<const char *> &dropped) {
  const auto container = image::readContainer(bytes, 0);
  std::string entries;
  for (const image::FatbinEntry &entry : container->entries)
    if (!dropped.contains(entry.bytes.data()))
      entries += entry.bytes;
  std::string replacement = image::wrapEntries(entries);
  // What follows must stay aligned.
  replacement.append((bytes.size() - replacement.size()) % 8, '\0');
  return {static_cast<std::uint64_t>(bytes.data() - section.data()), bytes.size(), replacement};
}

Edits editsFor(StringRef section, std::vector<Module> &modules, Gpus gpus) {
  Edits edits;
  for (Module &module : modules) {
    std::set<const char *> dropped = recordsToDrop(module, gpus);
    if (!module.container.empty())
      edits.push_back(editContainer(section, module.container, dropped));
    else
      for (const Entry &entry : module.entries)
        if (dropped.erase(entry.record.data()))
          edits.push_back({static_cast<std::uint64_t>(entry.record.data() - section.data()),
                           entry.record.size(), ""});
  }
  std::ranges::sort(edits, {}, &Edit::offset);
  edits.erase(std::ranges::unique(edits, {}, &Edit::offset).begin(), edits.end());
  return edits;
}

/// A linked file's other containers move too, and their pointers must follow.
void coverEmptyContainers(StringRef section, Edits &edits) {
  Edits all;
  auto edit = edits.begin();
  for (size_t at = 0; (at = section.find_first_not_of('\0', at)) != section.npos;
       at += all.back().size) {
    const std::string_view bytes = image::readContainer(section.substr(at), at)->bytes;
    all.push_back(edit != edits.end() && edit->offset == at
                      ? std::move(*edit++)
                      : Edit{at, bytes.size(), std::string(bytes)});
  }
  edits = std::move(all);
}

Error linkedByAnother() {
  return failure("it is linked, and not from OpenCUDA's code"
                 "\n  prune its objects and archives instead, and link again");
}

Error pruneSection(ElfEditor &elf, size_t section, Gpus gpus) {
  const StringRef name = elf.name(section);
  const StringRef bytes = elf.contents(section);
  if (elf.isLinked() && name != fatbinSection)
    return name == stockClangSection ? linkedByAnother() : Error::success();
  auto modules = readDeviceSection(name, bytes, elf.offset(section));
  if (!modules)
    return modules.takeError();
  Edits edits = editsFor(bytes, *modules, gpus);
  if (!elf.isLinked())
    return elf.shrink(section, edits);
  // Another compiler's code may reach its fat binaries in any way, and nothing would show it.
  if (llvm::none_of(*modules, [](const Module &module) { return module.entries.front().ours; }))
    return linkedByAnother();
  coverEmptyContainers(bytes, edits);
  return elf.shrink(section, edits);
}

llvm::Expected<std::string> pruneElf(StringRef bytes, Gpus gpus) {
  auto elf = ElfEditor::open(bytes);
  if (!elf)
    return elf.takeError();
  for (size_t section = 0; section < elf->sectionCount(); ++section)
    if (llvm::is_contained(deviceSections, elf->name(section)))
      if (Error error = pruneSection(*elf, section, gpus))
        return error;
  return std::move(*elf).finish();
}

llvm::Expected<std::string> pruneFatbin(StringRef bytes, Gpus gpus) {
  auto modules = readDeviceSection(fatbinSection, bytes, 0);
  if (!modules)
    return modules.takeError();
  return applyEdits(bytes, editsFor(bytes, *modules, gpus));
}

bool isHostElf(StringRef bytes) {
  const auto header = image::readAt<Elf64_Ehdr>(bytes, 0);
  return header && bytes.starts_with(ELFMAG) && header->e_machine != EM_CUDA;
}

Error addMember(const llvm::object::Archive::Child &child, Gpus gpus,
                std::vector<llvm::NewArchiveMember> &members) {
  auto member = llvm::NewArchiveMember::getOldMember(child, /*Deterministic=*/false);
  if (!member)
    return member.takeError();
  // A thin archive's members have paths, which a full one cannot hold.
  member->MemberName = llvm::sys::path::filename(member->MemberName);
  if (const StringRef bytes = member->Buf->getBuffer();
      (isHostElf(bytes) && image::readAt<Elf64_Ehdr>(bytes, 0)->e_type == ET_REL) ||
      image::isFatbin(bytes)) {
    auto pruned = pruneFile(*member->Buf, gpus);
    if (!pruned)
      return failure(printable(member->MemberName) + ": " + toString(pruned.takeError()));
    member->Buf = llvm::MemoryBuffer::getMemBufferCopy(*pruned, member->MemberName);
    // The name was kept in the buffer that has just gone.
    member->MemberName = member->Buf->getBufferIdentifier();
  }
  members.push_back(std::move(*member));
  return Error::success();
}

llvm::Expected<std::string> pruneArchive(llvm::MemoryBufferRef file, Gpus gpus) {
  auto archive = llvm::object::Archive::create(file);
  if (!archive)
    return archive.takeError();
  std::vector<llvm::NewArchiveMember> members;
  Error walk = Error::success();
  for (const llvm::object::Archive::Child &child : (*archive)->children(walk))
    if (Error error = addMember(child, gpus, members))
      return joinErrors(std::move(error), std::move(walk));
  if (walk)
    return walk;
  auto written = llvm::writeArchiveToBuffer(members, llvm::SymtabWritingMode::NormalSymtab,
                                            llvm::object::Archive::K_GNU,
                                            /*Deterministic=*/true, /*Thin=*/false);
  if (!written)
    return written.takeError();
  return (*written)->getBuffer().str();
}

} // namespace

Entries imagesToKeep(const Module &module, Gpus gpus) {
  Entries kept;
  for (const Gpu &gpu : gpus) {
    if (const auto best = gpu.wantsCubin ? choose(module, gpu.sm) : std::nullopt) {
      kept.push_back(best->entry);
      if (gpu.wantsPtx && best->entry->kind() == Kind::Cubin)
        kept.push_back(sourceOf(module, best->image));
    }
    if (const auto ptx = choose(module, gpu.sm, newestDriver, {.forced = true});
        ptx && gpu.wantsPtx)
      kept.push_back(ptx->entry);
    kept.push_back(newestLtoIr(module, gpu.sm));
  }
  std::erase(kept, nullptr);
  return kept;
}

llvm::Expected<std::string> pruneFile(llvm::MemoryBufferRef file, Gpus gpus) {
  const StringRef bytes = file.getBuffer();
  if (image::isFatbin(bytes))
    return pruneFatbin(bytes, gpus);
  if (isHostElf(bytes))
    return pruneElf(bytes, gpus);
  if (llvm::identify_magic(bytes) == llvm::file_magic::archive)
    return pruneArchive(file, gpus);
  return failure("only objects, archives, fatbins, and programs and libraries that OpenCUDA built "
                 "can be pruned");
}

} // namespace opencuda::inspect
