#include "tools/binary/Contents.h"

#include "driver/support/Errors.h"
#include "offload/image/Bytes.h"
#include "offload/image/Cubin.h"
#include "offload/image/Fatbin.h"
#include "tools/binary/DeviceSections.h"
#include "tools/binary/Names.h"
#include "tools/binary/Wheel.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Path.h>

#include <sys/mman.h>

#include <map>

namespace opencuda::binary {
namespace {

using llvm::Error;
using llvm::MemoryBufferRef;
using llvm::StringRef;

/// An object in an archive in a wheel is two deep.
constexpr unsigned mostNesting = 8;
constexpr std::uint64_t mostImagesGiB = 64;

bool isElf(StringRef bytes) { return bytes.starts_with(llvm::ELF::ElfMagic); }

bool isArchive(StringRef bytes) { return llvm::identify_magic(bytes) == llvm::file_magic::archive; }

bool isBitcode(StringRef bytes) { return llvm::identify_magic(bytes) == llvm::file_magic::bitcode; }

Error foreign(StringRef bytes) {
  if (isBitcode(bytes))
    return failure("not an ELF object but LLVM bitcode, as -flto makes; inspect the linked file");
  return failure("not an ELF executable, library or object, nor an archive, a wheel, a fatbin, a "
                 "cubin, or PTX text with .version and .target: offset 0 holds 0x" +
                 llvm::toHex(bytes.take_front(4)));
}

/// MemoryBuffer::dontNeedIfMmap asks through posix_madvise, which glibc ignores.
void releasePages(const llvm::MemoryBuffer &file) {
  if (file.getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap)
    madvise(const_cast<char *>(file.getBufferStart()), file.getBufferSize(), MADV_DONTNEED);
}

/// Where in the file, and in the files within it, the reader is.
struct Place {
  /// What offsets count from.
  const char *origin = nullptr;
  std::string member;
  std::string file;
  unsigned depth = 0;

  std::uint64_t offsetOf(StringRef bytes) const { return bytes.data() - origin; }

  Place inside(StringRef name) const {
    return {origin, member.empty() ? name.str() : member + "(" + name.str() + ")", file, depth + 1};
  }
};

class Reader {
public:
  Reader(llvm::MemoryBuffer &file, Contents &contents) : file_(file), contents_(contents) {}

  Error addFile(MemoryBufferRef buffer, const Place &place) {
    const StringRef bytes = buffer.getBuffer();
    if (place.depth > mostNesting)
      return failure("files are nested more than " + llvm::Twine(mostNesting) + " deep");
    if (bytes.empty())
      return failure("the file is empty");
    if (image::isFatbin(bytes))
      return addSection(fatbinSection, bytes, place);
    if (isElf(bytes))
      return addElf(buffer, place);
    if (isArchive(bytes))
      return addArchive(buffer, place);
    return isZip(bytes) ? addWheel(bytes, place) : addPtx(bytes, place);
  }

private:
  Error add(Module module, const Place &place) {
    for (const Entry &entry : module.entries)
      imageBytes_ += entry.unlinked ? entry.storedBytes() : entry.image.size;
    if (imageBytes_ > mostImagesGiB << 30)
      return failure("at offset " + llvm::Twine(module.entries.front().offset) +
                     ", the images pass the limit of " + llvm::Twine(mostImagesGiB) +
                     " GiB once decompressed");
    module.member = place.member;
    module.file = place.file;
    contents_.modules.push_back(std::move(module));
    return Error::success();
  }

  Error addSection(StringRef name, StringRef bytes, const Place &place) {
    auto modules =
        readDeviceSection(name, bytes, place.offsetOf(bytes), [&] { releasePages(file_); });
    if (!modules)
      return modules.takeError();
    for (Module &module : *modules)
      if (Error error = add(std::move(module), place))
        return error;
    return Error::success();
  }

  Error addPtx(StringRef bytes, const Place &place) {
    StringRef text = bytes;
    text.consume_front("\xEF\xBB\xBF");
    if (!text.rtrim('\0').contains('\0'))
      if (auto entry = expectedToOptional(readBareEntry(text, place.offsetOf(text))))
        return add({.entries = {std::move(*entry)}}, place);
    return foreign(bytes);
  }

  Error addCubin(StringRef bytes, const Place &place) {
    // Unlike an image in a fatbin, a bare one has no size to be checked against but its own.
    if (const auto kernels = image::readKernels(bytes); !kernels)
      return failure(kernels.error().message);
    auto entry = readBareEntry(bytes, place.offsetOf(bytes));
    return entry ? add({.entries = {std::move(*entry)}}, place) : entry.takeError();
  }

  Error addElf(MemoryBufferRef buffer, const Place &place) {
    const StringRef bytes = buffer.getBuffer();
    const auto header = image::readAt<llvm::ELF::Elf64_Ehdr>(bytes, 0);
    const auto damagedAt = [&](std::uint64_t offset, const llvm::Twine &cause) {
      return damaged("the ELF file", place.offsetOf(bytes.substr(offset)), cause);
    };
    if (!header)
      return damagedAt(bytes.size(), "its header is cut short");
    if (header->e_machine == llvm::ELF::EM_CUDA)
      return addCubin(bytes, place);
    auto sections = findDeviceSections(buffer);
    if (!sections)
      return damagedAt(header->e_shoff, toString(sections.takeError()));
    // A linked file may keep the inputs of its device link beside the result.
    if (sections->contains(fatbinSection))
      sections->erase(relocatableFatbinSection);
    for (const StringRef name : deviceSections)
      for (const StringRef section : (*sections)[name])
        if (Error error = addSection(name, section, place))
          return error;
    return Error::success();
  }

  using Sections = std::map<StringRef, std::vector<StringRef>>;

  static llvm::Expected<Sections> findDeviceSections(MemoryBufferRef buffer) {
    auto object = llvm::object::ObjectFile::createELFObjectFile(buffer);
    if (!object)
      return object.takeError();
    if ((*object)->sections().empty())
      return failure("it has no section table, so its GPU code cannot be found");
    Sections sections;
    for (const llvm::object::SectionRef &section : (*object)->sections()) {
      auto name = section.getName();
      if (!name)
        return name.takeError();
      if (llvm::is_contained(deviceSections, *name))
        if (Error error = section.getContents().moveInto(sections[*name].emplace_back()))
          return error;
    }
    return sections;
  }

  Error addMember(MemoryBufferRef buffer, const Place &place) {
    const std::string name = printable(buffer.getBufferIdentifier());
    if (isBitcode(buffer.getBuffer()))
      warn(name + ": an object built with -flto is not read");
    if (!mayHoldDeviceCode(buffer.getBufferIdentifier(), buffer.getBuffer()))
      return Error::success();
    Error error = addFile(buffer, place);
    return error ? failure(name + ": " + toString(std::move(error))) : Error::success();
  }

  Error addChild(const llvm::object::Archive::Child &child, const Place &outer) {
    const llvm::object::Archive &archive = *child.getParent();
    const std::uint64_t offset = outer.offsetOf(archive.getData()) + child.getChildOffset();
    auto buffer = child.getMemoryBufferRef();
    if (!buffer)
      return failure("the member at offset " + llvm::Twine(offset) +
                     " cannot be read: " + toString(buffer.takeError()));
    Place place = outer.inside(buffer->getBufferIdentifier());
    if (archive.isThin())
      place.origin = buffer->getBufferStart();
    // LLVM notices that a member runs past the end only when it moves on to the next.
    else if (buffer->getBufferEnd() > archive.getData().end())
      return damaged("the archive", offset,
                     printable(buffer->getBufferIdentifier()) + " is cut short");
    return addMember(*buffer, place);
  }

  Error addArchive(MemoryBufferRef buffer, const Place &place) {
    const std::uint64_t start = place.offsetOf(buffer.getBuffer());
    auto opened = llvm::object::Archive::create(buffer);
    if (!opened)
      return damaged("the archive", start, toString(opened.takeError()));
    if ((*opened)->isThin() && place.depth > 0)
      return failure("a thin archive within another file is not read");
    // A thin archive owns the buffers of its members.
    const std::shared_ptr archive = std::move(*opened);
    contents_.storage.push_back(archive);
    std::uint64_t last = 0;
    Error walk = Error::success();
    for (const llvm::object::Archive::Child &child : archive->children(walk)) {
      last = child.getChildOffset();
      if (Error error = addChild(child, place))
        return joinErrors(std::move(error), std::move(walk));
    }
    return walk ? damaged("the archive", start + last, toString(std::move(walk)))
                : Error::success();
  }

  Error addWheel(StringRef bytes, const Place &outer) {
    return readWheel(bytes, unpackedBytes_, [&](std::unique_ptr<llvm::MemoryBuffer> buffer) {
      Place place = outer.inside(buffer->getBufferIdentifier());
      place.origin = buffer->getBufferStart();
      place.file = llvm::sys::path::filename(buffer->getBufferIdentifier());
      const size_t before = contents_.modules.size();
      Error error = addMember(*buffer, place);
      if (contents_.modules.size() > before)
        contents_.storage.emplace_back(std::move(buffer));
      return error;
    });
  }

  llvm::MemoryBuffer &file_;
  Contents &contents_;
  std::uint64_t imageBytes_ = 0;
  std::uint64_t unpackedBytes_ = 0;
};

} // namespace

bool mayHoldDeviceCode(StringRef name, StringRef start) {
  return isElf(start) || isArchive(start) || image::isFatbin(start) ||
         (isZip(start) && name.ends_with(".whl")) || (!start.empty() && name.ends_with(".ptx"));
}

llvm::Expected<Contents> readContents(std::unique_ptr<llvm::MemoryBuffer> file) {
  llvm::MemoryBuffer &buffer = *file;
  Contents contents;
  contents.storage.emplace_back(std::move(file));
  const Place place = {.origin = buffer.getBufferStart(),
                       .file = llvm::sys::path::filename(buffer.getBufferIdentifier()).str()};
  if (Error error = Reader(buffer, contents).addFile(buffer, place))
    return error;
  return contents;
}

llvm::Expected<Contents> readContentsOf(StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return llvm::errorCodeToError(file.getError());
  return readContents(std::move(*file));
}

} // namespace opencuda::binary
