#include "offload/image/Fatbin.h"

#include "offload/image/Bytes.h"
#include "offload/image/Compression.h"

#include <charconv>

namespace opencuda::image {
namespace {

constexpr std::uint32_t magic = 0xBA55ED50;

struct Header {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t headerSize;
  std::uint64_t bodySize;
};

struct Entry {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t headerSize;
  std::uint64_t paddedSize;
  std::uint32_t compressedSize;
  std::uint32_t optionsOffset;
  std::uint16_t minor;
  std::uint16_t major;
  std::uint32_t sm;
  std::uint32_t identifierOffset;
  std::uint32_t identifierSize;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t plainSize;
};
static_assert(sizeof(Header) == 16 && sizeof(Entry) == 64);

/// Where a PTX entry's assembler options are. Ours are empty.
struct OptionsRecord {
  std::uint32_t offset;
  std::uint32_t size;
  std::uint64_t text;
};

constexpr std::uint16_t ptxKind = 1;
constexpr std::uint16_t elfKind = 2;
constexpr std::uint16_t ltoKind = 8;
constexpr std::uint64_t linux64Flags = 0x11;
constexpr std::uint64_t lz4Flag = 0x2000;
constexpr std::uint64_t zstdFlag = 0x8000;
constexpr std::uint64_t specificFlag = 0x100000;
constexpr std::uint64_t familyFlag = 0x200000;

// What the container has no field for goes at the end of each entry's header, as words after this
// one. NVIDIA's tools skip it, since no field points there.
constexpr std::string_view tagName = "opencuda/";
constexpr std::string_view tagVersion = "1";

std::string writeTag(const Image &image) {
  std::string tag = std::string(tagName).append(tagVersion);
  tag.append(" arch=").append(image.arch.name()).append(" model=").append(modelName(image.model));
  if (image.toolkit)
    tag += " toolkit=" + std::to_string(image.toolkit);
  if (image.sourceArch)
    tag += " source=" + image.sourceArch->virtualName();
  if (image.virtualOnly)
    tag += " jit=no";
  return tag;
}

std::string_view tagValue(std::string_view tag, std::string_view key) {
  const size_t at = tag.find(key);
  if (at == tag.npos)
    return {};
  tag.remove_prefix(at + key.size());
  return tag.substr(0, tag.find(' '));
}

Result<Image> withTag(Image image, std::string_view tag) {
  if (const auto version = tagValue(tag, tagName); version != tagVersion)
    return Failure{"the fat binary has format version " + std::string(version) +
                   ", which needs a newer OpenCUDA"};
  if (tagValue(tag, " model=") == modelName(Model::OpenMP))
    image.model = Model::OpenMP;
  const std::string_view toolkit = tagValue(tag, " toolkit=");
  std::from_chars(toolkit.begin(), toolkit.end(), image.toolkit);
  image.sourceArch = targets::Arch::fromName(tagValue(tag, " source="));
  image.virtualOnly = tagValue(tag, " jit=") == "no";
  return image;
}

Failure damaged(std::uint64_t offset, std::string_view cause) {
  return {damageText("the fat binary", offset, cause)};
}

Image describe(const Entry &entry, std::string_view payload) {
  Image image{.kind = entry.kind == ptxKind ? Kind::Ptx : Kind::Cubin,
              .arch = {entry.sm},
              .stored = payload,
              .size = payload.size()};
  if (entry.flags & specificFlag)
    image.arch.suffix = targets::Suffix::Specific;
  else if (entry.flags & familyFlag)
    image.arch.suffix = targets::Suffix::Family;
  if (image.kind == Kind::Ptx)
    image.ptxVersion = {entry.major, entry.minor};
  if (entry.flags & (zstdFlag | lz4Flag)) {
    image.compression = entry.flags & zstdFlag ? Compression::Zstd : Compression::Lz4;
    image.stored = payload.substr(0, entry.compressedSize);
    image.size = entry.plainSize;
  }
  return image;
}

/// Empty in another compiler's entry.
std::string_view findTag(const Entry &entry, std::string_view header) {
  const size_t offset = sizeof(Entry) + (entry.kind == ptxKind ? sizeof(OptionsRecord) : 0);
  if (entry.identifierSize != 0 || offset >= header.size())
    return {};
  const std::string_view tag = header.substr(offset);
  return tag.starts_with(tagName) ? tag.substr(0, tag.find('\0')) : std::string_view();
}

Result<FatbinEntry> readEntry(std::string_view bytes, std::uint64_t offset) {
  const auto entry = readAt<Entry>(bytes, 0);
  if (!entry || entry->headerSize < sizeof(Entry))
    return damaged(offset, "an entry's header is cut short");
  const auto payload = sliceAt(bytes, entry->headerSize, entry->paddedSize);
  if (!payload)
    return damaged(offset, "an image is cut short");
  FatbinEntry result{.image = describe(*entry, *payload),
                     .bytes = bytes.substr(0, entry->headerSize + entry->paddedSize)};
  if (entry->kind != ptxKind && entry->kind != elfKind) {
    result.content =
        entry->kind == ltoKind ? FatbinEntry::Content::LtoIr : FatbinEntry::Content::Unknown;
    return result;
  }
  if (result.image.compression != Compression::None && entry->compressedSize > payload->size())
    return damaged(offset, "a compressed image is cut short");
  if (const auto refusal = checkPlainSize(result.image))
    return damaged(offset, result.image.label() + " " + refusal->message);
  if (const auto tag = findTag(*entry, bytes.substr(0, entry->headerSize)); !tag.empty()) {
    const auto tagged = withTag(result.image, tag);
    if (!tagged)
      return tagged.error();
    result.image = *tagged;
    result.ours = true;
  }
  return result;
}

void padToWord(std::string &bytes) { bytes.resize((bytes.size() + 7) / 8 * 8); }

void writeImage(std::string &body, const Image &image) {
  const bool isPtx = image.kind == Kind::Ptx;
  Entry entry{.kind = isPtx ? ptxKind : elfKind,
              .version = 0x101,
              .minor = static_cast<std::uint16_t>(isPtx ? image.ptxVersion.minor : 8),
              .major = static_cast<std::uint16_t>(isPtx ? image.ptxVersion.major : 1),
              .sm = image.arch.sm,
              .flags = linux64Flags};
  if (image.arch.suffix != targets::Suffix::None)
    entry.flags |= image.arch.suffix == targets::Suffix::Specific ? specificFlag : familyFlag;

  std::string payload(image.stored);
  if (isPtx)
    payload += '\0';
  if (image.compression != Compression::None) {
    entry.flags |= image.compression == Compression::Zstd ? zstdFlag : lz4Flag;
    entry.plainSize = payload.size();
    payload = compress(image.compression, payload);
    entry.compressedSize = payload.size();
  }
  padToWord(payload);
  entry.paddedSize = payload.size();

  std::string extension;
  if (isPtx) {
    entry.optionsOffset = sizeof(Entry);
    append(extension, OptionsRecord{sizeof(Entry) + offsetof(OptionsRecord, text), 0, 0});
  }
  extension += writeTag(image) + '\0';
  padToWord(extension);
  entry.headerSize = sizeof(Entry) + extension.size();

  append(body, entry);
  body += extension + payload;
}

} // namespace

bool isFatbin(std::string_view bytes) { return readAt<std::uint32_t>(bytes, 0) == magic; }

std::string_view fatbinAt(const void *header) {
  const auto *bytes = static_cast<const char *>(header);
  if (!isFatbin({bytes, sizeof(magic)}))
    return {};
  const Header fields = *readAt<Header>({bytes, sizeof(Header)}, 0);
  return {bytes, fields.headerSize + fields.bodySize};
}

Result<Container> readContainer(std::string_view bytes, std::uint64_t offset) {
  const auto header = readAt<Header>(bytes, 0);
  if (!header && isFatbin(bytes))
    return damaged(offset, "its header is cut short");
  if (!header || header->magic != magic || header->headerSize < sizeof(Header))
    return damaged(offset, "its header is missing");
  if (!sliceAt(bytes, header->headerSize, header->bodySize))
    return damaged(offset, "it is cut short: its body is " + std::to_string(header->bodySize) +
                               " bytes long, and " + std::to_string(bytes.size() - sizeof(Header)) +
                               " are left");
  Container container{.bytes = bytes.substr(0, header->headerSize + header->bodySize)};
  for (size_t at = header->headerSize; at < container.bytes.size();) {
    const auto entry = readEntry(container.bytes.substr(at), offset + at);
    if (!entry)
      return entry.error();
    container.entries.push_back(*entry);
    at += entry->bytes.size();
  }
  return container;
}

Result<std::vector<Image>> readFatbin(std::string_view bytes) {
  std::vector<Image> images;
  size_t at = 0;
  do {
    const auto container = readContainer(bytes.substr(at), at);
    if (!container)
      return container.error();
    for (const FatbinEntry &entry : container->entries)
      if (entry.content == FatbinEntry::Content::Image)
        images.push_back(entry.image);
    // The linker pads between the containers of different objects.
    at = bytes.find_first_not_of('\0', at + container->bytes.size());
  } while (at != bytes.npos);
  return images;
}

std::string wrapEntries(std::string_view entries) {
  std::string fatbin;
  append(fatbin, Header{magic, 1, sizeof(Header), entries.size()});
  return fatbin.append(entries);
}

std::string writeFatbin(std::span<const Image> images) {
  std::string body;
  for (const Image &image : images)
    writeImage(body, image);
  return wrapEntries(body);
}

} // namespace opencuda::image
