#include "tools/binary/DeviceSections.h"

#include "driver/options/DeviceSettings.h"
#include "driver/support/Errors.h"
#include "offload/image/Bytes.h"
#include "offload/image/Fatbin.h"
#include "tools/binary/Names.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/OffloadBinary.h>

namespace opencuda::binary {
namespace {

using llvm::Error;
using llvm::StringRef;
using llvm::object::OffloadBinary;
using Modules = std::vector<Module>;

/// Calls `read` with the rest of the section until none is left; it returns how much it took.
template <typename Read> Error readRecords(StringRef bytes, std::uint64_t offset, Read read) {
  // The linker pads between the records of different objects.
  for (size_t at = 0; (at = bytes.find_first_not_of('\0', at)) != bytes.npos;) {
    llvm::Expected<size_t> size = read(bytes.substr(at), offset + at);
    if (!size)
      return size.takeError();
    at += *size;
  }
  return Error::success();
}

llvm::Expected<Module> readFatbinModule(StringRef bytes, std::uint64_t offset) {
  using Content = image::FatbinEntry::Content;
  const auto container = image::readContainer(bytes, offset);
  if (!container)
    return failure(container.error().message);
  Module module = {.container = container->bytes};
  for (const image::FatbinEntry &stored : container->entries) {
    if (stored.content == Content::Unknown)
      continue;
    Entry entry = {.image = stored.image,
                   .ours = stored.ours,
                   .record = stored.bytes,
                   .offset = offset + (stored.bytes.data() - bytes.data())};
    if (stored.content == Content::LtoIr)
      entry.unlinked = Kind::LtoIr;
    else
      entry.candidates = {stored.image};
    module.entries.push_back(std::move(entry));
  }
  return module;
}

Error addFatbins(StringRef bytes, std::uint64_t offset, Modules &modules,
                 llvm::function_ref<void()> release) {
  // The kernel maps many pages around each header that is read.
  constexpr std::uint64_t stride = 8 << 20;
  return readRecords(bytes, offset,
                     [&](StringRef rest, std::uint64_t at) -> llvm::Expected<size_t> {
                       auto module = readFatbinModule(rest, at);
                       if (!module)
                         return module.takeError();
                       const size_t size = module->container.size();
                       if (release && at / stride != (at + size) / stride)
                         release();
                       if (!module->entries.empty())
                         modules.push_back(std::move(*module));
                       return size;
                     });
}

/// One image in LLVM's container. LLVM's own reader trusts its offsets and needs it aligned.
struct OffloadRecord {
  StringRef bytes;
  std::uint64_t offset = 0;
  OffloadBinary::Entry entry;
  StringRef image;
  StringRef strings;

  static llvm::Expected<OffloadRecord> read(StringRef bytes, std::uint64_t offset) {
    const auto bad = [&](const char *cause) { return damaged("device code", offset, cause); };
    if (llvm::identify_magic(bytes) != llvm::file_magic::offload_binary)
      return bad("its header is missing");
    const auto header = image::readAt<OffloadBinary::Header>(bytes, 0);
    if (header && header->Version != OffloadBinary::Version)
      return failure("device code at offset " + llvm::Twine(offset) + " has version " +
                     llvm::Twine(header->Version) + " of LLVM's format, which is not supported");
    if (!header || header->Size > bytes.size() || header->Size < sizeof(*header))
      return bad("it is cut short");
    bytes = bytes.take_front(header->Size);
    const auto entry = image::readAt<OffloadBinary::Entry>(bytes, header->EntryOffset);
    if (!entry || entry->NumStrings > bytes.size())
      return bad("its description is cut short");
    const auto code = image::sliceAt(bytes, entry->ImageOffset, entry->ImageSize);
    const auto strings = image::sliceAt(bytes, entry->StringOffset,
                                        entry->NumStrings * sizeof(OffloadBinary::StringEntry));
    if (!code || !strings)
      return bad("its image is cut short");
    return OffloadRecord{bytes, offset, *entry, *code, *strings};
  }

  StringRef value(StringRef key) const {
    const std::string wanted = key.str() + '\0';
    for (size_t at = 0; const auto row = image::readAt<OffloadBinary::StringEntry>(strings, at);
         at += sizeof(*row))
      if (bytes.substr(row->KeyOffset).starts_with(wanted))
        return bytes.substr(row->ValueOffset).split('\0').first;
    return {};
  }

  std::uint64_t imageOffset() const { return offset + entry.ImageOffset; }
};

template <typename Add> Error readOffloadRecords(StringRef bytes, std::uint64_t offset, Add add) {
  return readRecords(bytes, offset,
                     [&](StringRef rest, std::uint64_t at) -> llvm::Expected<size_t> {
                       auto record = OffloadRecord::read(rest, at);
                       if (!record)
                         return record.takeError();
                       if (Error error = add(*record))
                         return error;
                       return record->bytes.size();
                     });
}

llvm::Expected<Entry> readUnit(const OffloadRecord &record) {
  auto units = embed::readDeviceUnits(record.bytes);
  if (!units)
    return failure("at offset " + llvm::Twine(record.offset) + ", " + toString(units.takeError()));
  const auto unit = std::make_shared<const embed::DeviceUnit>(std::move(units->front()));
  auto settings = StoredSettings::decode(unit->settings);
  if (!settings)
    return damaged("device code", record.offset, toString(settings.takeError()));
  Entry entry = {.image = {.arch = unit->arch,
                           .model = unit->model,
                           .stored = record.image,
                           .size = record.image.size()},
                 .unlinked = Kind::Bitcode,
                 .unit = unit,
                 .ours = true,
                 .record = record.bytes,
                 .offset = record.offset};
  for (const targets::Arch arch : settings->uses.cubins)
    entry.candidates.push_back({.kind = image::Kind::Cubin, .arch = arch});
  if (settings->uses.jit)
    entry.candidates.push_back({.kind = image::Kind::Ptx, .arch = unit->arch});
  return entry;
}

Error addDeviceUnits(StringRef bytes, std::uint64_t offset, Modules &modules) {
  std::map<std::pair<std::string, image::Model>, size_t> moduleOf;
  return readOffloadRecords(bytes, offset, [&](const OffloadRecord &record) -> Error {
    auto entry = readUnit(record);
    if (!entry)
      return entry.takeError();
    const auto [place, isNew] =
        moduleOf.try_emplace({entry->unit->object, entry->unit->model}, modules.size());
    (isNew ? modules.emplace_back() : modules[place->second]).entries.push_back(std::move(*entry));
    return Error::success();
  });
}

/// The record's own word for its kind is often just "object", so the bytes decide.
llvm::Expected<std::vector<Entry>> readClangImages(const OffloadRecord &record) {
  if (image::isFatbin(record.image)) {
    auto module = readFatbinModule(record.image, record.imageOffset());
    if (!module)
      return module.takeError();
    return std::move(module->entries);
  }
  if (llvm::identify_magic(record.image) != llvm::file_magic::bitcode) {
    auto entry = readBareEntry(record.image, record.imageOffset());
    if (!entry)
      return damaged("device code", record.imageOffset(), toString(entry.takeError()));
    return std::vector{std::move(*entry)};
  }
  const auto arch = targets::Arch::fromName(record.value("arch"));
  if (!arch)
    return damaged("device code", record.offset, "it names no architecture");
  const image::Image image = {.arch = *arch, .stored = record.image, .size = record.image.size()};
  return std::vector{Entry{.image = image,
                           .unlinked = Kind::Bitcode,
                           .candidates = {image},
                           .offset = record.imageOffset()}};
}

/// Nothing marks where a module ends, but it has each image once.
bool continues(const Module &module, const Entry &next) {
  return llvm::all_of(module.entries, [&](const Entry &entry) {
    return entry.image.model == next.image.model &&
           (entry.kind() != next.kind() || entry.image.arch != next.image.arch);
  });
}

Error addClangImages(StringRef bytes, std::uint64_t offset, Modules &modules) {
  return readOffloadRecords(bytes, offset, [&](const OffloadRecord &record) -> Error {
    if (const StringRef triple = record.value("triple"); !triple.starts_with("nvptx")) {
      warn("the image at offset " + llvm::Twine(record.offset) + " is for '" + printable(triple) +
           "', not for an NVIDIA GPU, and is not listed");
      return Error::success();
    }
    auto entries = readClangImages(record);
    if (!entries)
      return entries.takeError();
    for (Entry &entry : *entries) {
      entry.record = record.bytes;
      if (record.entry.TheOffloadKind == llvm::object::OFK_OpenMP)
        entry.image.model = image::Model::OpenMP;
      if (modules.empty() || !continues(modules.back(), entry))
        modules.emplace_back();
      modules.back().entries.push_back(std::move(entry));
    }
    return Error::success();
  });
}

} // namespace

llvm::Expected<Modules> readDeviceSection(StringRef name, StringRef bytes, std::uint64_t offset,
                                          llvm::function_ref<void()> release) {
  Modules modules;
  if (Error error = name == embed::deviceUnitSection ? addDeviceUnits(bytes, offset, modules)
                    : name == stockClangSection      ? addClangImages(bytes, offset, modules)
                                                     : addFatbins(bytes, offset, modules, release))
    return error;
  return modules;
}

llvm::Expected<Entry> readBareEntry(StringRef bytes, std::uint64_t offset) {
  const auto image = image::readBareImage(bytes);
  if (!image)
    return failure(image.error().message);
  return Entry{.image = *image, .candidates = {*image}, .record = bytes, .offset = offset};
}

Error damaged(StringRef what, std::uint64_t offset, const llvm::Twine &cause) {
  return failure(image::damageText(what, offset, cause.str()));
}

} // namespace opencuda::binary
