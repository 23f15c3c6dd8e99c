#include "driver/binary/Contents.h"

#include "driver/options/DeviceSettings.h"
#include "driver/support/Errors.h"
#include "offload/image/Cubin.h"
#include "offload/image/Fatbin.h"
#include "offload/image/Selection.h"
#include "targets/Processor.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>

namespace opencuda::binary {
namespace {

using llvm::Error;
using llvm::StringRef;
using Modules = std::vector<Module>;

constexpr StringRef fatbinSection = ".nv_fatbin";
/// Where nvcc -rdc keeps code that is not linked yet.
constexpr StringRef relocatableFatbinSection = "__nv_relfatbin";
constexpr StringRef stockClangSection = ".llvm.offloading";
constexpr size_t fatbinHeaderBytes = 16;

Entry entryFor(const image::Image &image) { return {.image = image, .candidates = {image}}; }

Error addFatbins(StringRef bytes, Modules &modules) {
  // The linker pads between the containers of different objects.
  while (!(bytes = bytes.ltrim('\0')).empty()) {
    const size_t size = bytes.size() < fatbinHeaderBytes ? 0 : image::fatbinAt(bytes.data()).size();
    const auto images = image::readFatbin(bytes.take_front(size));
    if (!images)
      return failure(images.error().message);
    if (!images->empty())
      llvm::transform(*images, std::back_inserter(modules.emplace_back().entries), entryFor);
    bytes = bytes.substr(size);
  }
  return Error::success();
}

llvm::Expected<Entry> bitcodeEntry(embed::DeviceUnit source) {
  auto settings = StoredSettings::decode(source.settings);
  if (!settings)
    return failure("device code is damaged: " + toString(settings.takeError()));
  Entry entry = {.unit = std::make_shared<const embed::DeviceUnit>(std::move(source))};
  const embed::DeviceUnit &unit = *entry.unit;
  entry.image = {
      .arch = unit.arch, .model = unit.model, .stored = unit.bitcode, .size = unit.bitcode.size()};
  for (const targets::Arch arch : settings->uses.cubins)
    entry.candidates.push_back({.kind = image::Kind::Cubin, .arch = arch});
  if (settings->uses.jit)
    entry.candidates.push_back({.kind = image::Kind::Ptx, .arch = unit.arch});
  return entry;
}

Error addDeviceUnits(StringRef section, Modules &modules) {
  auto units = embed::readDeviceUnits(section);
  if (!units)
    return units.takeError();
  std::map<std::pair<std::string, image::Model>, size_t> moduleOf;
  for (embed::DeviceUnit &unit : *units) {
    const auto [place, isNew] = moduleOf.try_emplace({unit.object, unit.model}, modules.size());
    auto entry = bitcodeEntry(std::move(unit));
    if (!entry)
      return entry.takeError();
    (isNew ? modules.emplace_back() : modules[place->second]).entries.push_back(std::move(*entry));
  }
  return Error::success();
}

Error addSection(const llvm::object::SectionRef &section, StringRef name, Modules &modules) {
  auto bytes = section.getContents();
  if (!bytes)
    return failure("section " + name + " is damaged: " + toString(bytes.takeError()));
  return name == embed::deviceUnitSection ? addDeviceUnits(*bytes, modules)
                                          : addFatbins(*bytes, modules);
}

Error addObject(llvm::MemoryBufferRef buffer, Modules &modules) {
  auto object = llvm::object::ObjectFile::createELFObjectFile(buffer);
  if (!object)
    return failure("the ELF file is damaged: " + toString(object.takeError()));
  std::map<StringRef, std::vector<llvm::object::SectionRef>> sections;
  for (const llvm::object::SectionRef &section : (*object)->sections()) {
    auto name = section.getName();
    if (!name)
      return failure("the ELF file is damaged: " + toString(name.takeError()));
    sections[*name].push_back(section);
  }
  if (sections.empty())
    return failure("the ELF file has no section table, so its GPU code cannot be found");
  // A linked file may keep the inputs of its device link beside the result.
  if (sections.contains(fatbinSection))
    sections.erase(relocatableFatbinSection);
  for (const StringRef name :
       {fatbinSection, relocatableFatbinSection, StringRef(embed::deviceUnitSection)})
    for (const llvm::object::SectionRef &section : sections[name])
      if (Error error = addSection(section, name, modules))
        return error;
  if (sections.contains(stockClangSection))
    warn(buffer.getBufferIdentifier() + ": the images in " + stockClangSection +
         " are from another compiler and are not listed");
  return Error::success();
}

Error addBareImage(StringRef bytes, Modules &modules) {
  const auto image = image::readBareImage(bytes);
  if (!image)
    return failure(image.error().message);
  modules.push_back({.entries = {entryFor(*image)}});
  return Error::success();
}

bool isElf(StringRef bytes) { return bytes.starts_with(llvm::ELF::ElfMagic); }

Error addElf(llvm::MemoryBufferRef buffer, Modules &modules) {
  constexpr size_t machineOffset = offsetof(llvm::ELF::Elf64_Ehdr, e_machine);
  const StringRef bytes = buffer.getBuffer();
  if (bytes.size() < sizeof(llvm::ELF::Elf64_Ehdr))
    return failure("the ELF file is damaged: its header is cut short");
  if (llvm::support::endian::read16le(bytes.bytes_begin() + machineOffset) != llvm::ELF::EM_CUDA)
    return addObject(buffer, modules);
  // Unlike an image in a fatbin, a bare one has no size to be checked against but its own.
  if (const auto kernels = image::readKernels(bytes); !kernels)
    return failure(kernels.error().message);
  return addBareImage(bytes, modules);
}

Error addMember(const llvm::object::Archive::Child &child, Modules &modules) {
  auto buffer = child.getMemoryBufferRef();
  if (!buffer)
    return buffer.takeError();
  // LLVM notices that a member runs past the end only when it moves on to the next.
  const llvm::object::Archive &archive = *child.getParent();
  if (!archive.isThin() && buffer->getBufferEnd() > archive.getData().end())
    return failure("the archive is damaged: " + buffer->getBufferIdentifier() + " is cut short");
  if (llvm::identify_magic(buffer->getBuffer()) == llvm::file_magic::bitcode)
    warn(buffer->getBufferIdentifier() + ": an object built with -flto is not read");
  const size_t first = modules.size();
  if (isElf(buffer->getBuffer()))
    if (Error error = addElf(*buffer, modules))
      return failure(buffer->getBufferIdentifier() + ": " + toString(std::move(error)));
  for (Module &module : llvm::drop_begin(modules, first))
    module.member = buffer->getBufferIdentifier();
  return Error::success();
}

Error addArchive(llvm::MemoryBufferRef buffer, Contents &contents) {
  auto opened = llvm::object::Archive::create(buffer);
  if (!opened)
    return opened.takeError();
  // A thin archive owns the buffers of its members.
  const std::shared_ptr archive = std::move(*opened);
  contents.storage.push_back(archive);
  Error walk = Error::success();
  for (const llvm::object::Archive::Child &child : archive->children(walk))
    if (Error error = addMember(child, contents.modules))
      return joinErrors(std::move(error), std::move(walk));
  return walk;
}

Error addFile(llvm::MemoryBufferRef buffer, Contents &contents) {
  StringRef bytes = buffer.getBuffer();
  if (bytes.empty())
    return failure("the file is empty");
  if (image::isFatbin(bytes))
    return addFatbins(bytes, contents.modules);
  if (isElf(bytes))
    return addElf(buffer, contents.modules);
  if (llvm::identify_magic(bytes) == llvm::file_magic::archive)
    return addArchive(buffer, contents);
  bytes.consume_front("\xEF\xBB\xBF");
  if (bytes.rtrim('\0').contains('\0') || !image::readBareImage(bytes))
    return failure(
        "not an ELF executable, library or object, nor an archive, a fatbin, a cubin, or "
        "PTX text with .version and .target");
  return addBareImage(bytes, contents.modules);
}

} // namespace

Kind Entry::kind() const {
  if (unit)
    return Kind::Bitcode;
  return image.kind == image::Kind::Cubin ? Kind::Cubin : Kind::Ptx;
}

std::string Entry::label() const { return unit ? "bitcode " + image.arch.name() : image.label(); }

std::optional<targets::CudaVersion> Entry::oldestDriver() const {
  if (unit || image.virtualOnly || !image.oldestDriver())
    return std::nullopt;
  return image.oldestDriver();
}

std::vector<unsigned> Entry::runsOn() const {
  std::vector<unsigned> sms;
  for (const targets::Processor &processor : targets::processors())
    if (llvm::any_of(candidates, [&](const image::Image &candidate) {
          return !candidate.virtualOnly &&
                 image::runsOn(candidate.kind, candidate.arch, processor.sm);
        }))
      sms.push_back(processor.sm);
  return sms;
}

llvm::Expected<Contents> readContents(std::unique_ptr<llvm::MemoryBuffer> file) {
  const llvm::MemoryBufferRef buffer = *file;
  Contents contents;
  contents.storage.emplace_back(std::move(file));
  if (Error error = addFile(buffer, contents))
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
