#include "offload/image/Cubin.h"

#include "offload/image/Bytes.h"

#include <elf.h>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace opencuda::image {
namespace {

constexpr unsigned char kernelSymbolFlag = 0x10;

/// A record of .nv.info. Only the sized format has a body; the others hold a value in `size`.
struct InfoRecord {
  std::uint8_t format;
  std::uint8_t attribute;
  std::uint16_t size;
};

struct FunctionValue {
  std::uint32_t symbol;
  std::uint32_t value;
};

/// An entry of the annotations attribute.
struct Annotation {
  std::uint32_t kind;
  std::uint32_t codeOffset;
};

/// The start of the note that names the toolkit, from CUDA 13 on.
struct ToolkitNote {
  Elf64_Nhdr header;
  char owner[12];
  std::uint16_t version;
  std::uint16_t sm;
  std::uint16_t toolkit;
};

enum Attribute : std::uint8_t {
  MaxThreads = 0x05,
  RequiredThreads = 0x10,
  StackSize = 0x12,
  RegisterCount = 0x2f,
  BarrierCount = 0x4c,
  Annotations = 0x55,
};

constexpr std::uint8_t sizedFormat = 4;
constexpr std::uint32_t unknownStackSize = 0xffffffff;
constexpr std::uint32_t spillAnnotation = 1;
/// A real cubin's names and records are read about once each.
constexpr std::uint64_t mostPassesOverFile = 16;

Failure damaged(std::uint64_t offset, std::string_view cause) {
  return {damageText("the cubin", offset, cause)};
}

class Sections {
public:
  static Result<Sections> read(std::string_view file) {
    const auto header = readAt<Elf64_Ehdr>(file, 0);
    if (!header)
      return damaged(file.size(), "its header is cut short");
    const auto first = readAt<Elf64_Shdr>(file, header->e_shoff);
    if (!first)
      return damaged(file.size(), "it ends before its section table");
    // Numbers too large for the file header are in section 0.
    const std::uint64_t count = header->e_shnum ? header->e_shnum : first->sh_size;
    const std::uint64_t namesIndex =
        header->e_shstrndx == SHN_XINDEX ? first->sh_link : header->e_shstrndx;
    if (count > (file.size() - header->e_shoff) / sizeof(Elf64_Shdr) || namesIndex >= count)
      return damaged(header->e_shoff, "its section table is cut short");

    const auto place = [&](std::uint64_t index) {
      return header->e_shoff + index * sizeof(Elf64_Shdr);
    };
    Sections sections(file);
    const auto names = sections.contents(*readAt<Elf64_Shdr>(file, place(namesIndex)));
    if (!names)
      return names.error();
    for (std::uint64_t index = 0; index < count; ++index) {
      const Elf64_Shdr section = *readAt<Elf64_Shdr>(file, place(index));
      const auto name = sections.stringAt(*names, section.sh_name);
      if (!name)
        return name.error();
      sections.byName_.emplace(*name, section);
    }
    return sections;
  }

  const auto &byName() const { return byName_; }

  /// An absent section reads as an empty one.
  Elf64_Shdr header(std::string_view name) const {
    const auto found = byName_.find(name);
    return found == byName_.end() ? Elf64_Shdr{} : found->second;
  }

  Result<std::string_view> contents(const Elf64_Shdr &section) {
    const auto bytes = sliceAt(file_, section.sh_offset, section.sh_size);
    if (!bytes)
      return damaged(std::min<std::uint64_t>(section.sh_offset, file_.size()),
                     "a section runs past its end");
    return charged(*bytes);
  }

  Result<std::string_view> stringAt(std::string_view table, std::uint64_t offset) {
    const size_t end = table.find('\0', offset);
    if (end == table.npos)
      return damaged(offsetOf(table), "a name is outside its table");
    return charged(table.substr(offset, end - offset));
  }

  std::uint64_t offsetOf(std::string_view part) const { return part.data() - file_.data(); }

private:
  explicit Sections(std::string_view file) : file_(file) {}

  /// Parts that overlap could make a small file take any amount of time and memory.
  Result<std::string_view> charged(std::string_view part) {
    bytesRead_ += part.size();
    if (bytesRead_ > mostPassesOverFile * file_.size())
      return damaged(offsetOf(part), "its names or sections overlap");
    return part;
  }

  std::string_view file_;
  std::uint64_t bytesRead_ = 0;
  std::unordered_map<std::string_view, Elf64_Shdr> byName_;
};

template <typename Visitor>
std::optional<Failure> visitRecords(Sections &sections, std::string_view name, Visitor visit) {
  auto records = sections.contents(sections.header(name));
  if (!records)
    return records.error();
  while (const auto record = readAt<InfoRecord>(*records, 0)) {
    const auto body =
        sliceAt(*records, sizeof(InfoRecord), record->format == sizedFormat ? record->size : 0);
    if (!body)
      return damaged(sections.offsetOf(*records), "its kernel attributes are cut short");
    visit(*record, *body);
    records->remove_prefix(sizeof(InfoRecord) + body->size());
  }
  return std::nullopt;
}

std::uint64_t countSpills(std::string_view annotations) {
  std::uint64_t count = 0;
  for (size_t at = 0; const auto entry = readAt<Annotation>(annotations, at);
       at += sizeof(Annotation))
    count += entry->kind == spillAnnotation;
  return count;
}

void applyOwnRecord(InfoRecord record, std::string_view body, KernelResources &kernel) {
  if (record.attribute == BarrierCount)
    kernel.barriers = record.size;
  else if (record.attribute == Annotations)
    kernel.spills += countSpills(body);
  else if (record.attribute == MaxThreads || record.attribute == RequiredThreads)
    if (const auto block = readAt<std::array<std::uint32_t, 3>>(body, 0))
      kernel.maxThreadsPerBlock = (*block)[0] * (*block)[1] * (*block)[2];
}

Result<KernelResources> measure(Sections &sections, const std::string &name, std::uint64_t symbol) {
  const Elf64_Shdr code = sections.header(".text." + name);
  // The old layout has registers and barriers here; .nv.info overrides them where it has them.
  KernelResources kernel{.name = name,
                         .registers = code.sh_info >> 24,
                         .sharedBytes = sections.header(".nv.shared." + name).sh_size,
                         .constantBytes = sections.header(".nv.constant0." + name).sh_size,
                         .codeBytes = code.sh_size,
                         .barriers = static_cast<unsigned>(code.sh_flags >> 20 & 0x1f),
                         .symbol = symbol};
  if (const auto failure =
          visitRecords(sections, ".nv.info." + name, [&](InfoRecord record, std::string_view body) {
            applyOwnRecord(record, body, kernel);
          }))
    return *failure;
  return kernel;
}

using Kernels = std::vector<KernelResources>;

Result<Kernels> findKernels(Sections &sections) {
  const auto symbols = sections.contents(sections.header(".symtab"));
  const auto names = sections.contents(sections.header(".strtab"));
  if (!symbols || !names)
    return symbols ? names.error() : symbols.error();
  Kernels kernels;
  for (std::uint64_t index = 0;
       const auto symbol = readAt<Elf64_Sym>(*symbols, index * sizeof(Elf64_Sym)); ++index) {
    if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || !(symbol->st_other & kernelSymbolFlag) ||
        symbol->st_shndx == SHN_UNDEF)
      continue;
    const auto name = sections.stringAt(*names, symbol->st_name);
    if (!name)
      return name.error();
    auto kernel = measure(sections, std::string(*name), index);
    if (!kernel)
      return kernel.error();
    kernels.push_back(std::move(*kernel));
  }
  return kernels;
}

void applySharedRecord(InfoRecord record, std::string_view body, Kernels &kernels) {
  const auto fields = readAt<FunctionValue>(body, 0);
  if (!fields)
    return;
  const auto kernel =
      std::ranges::lower_bound(kernels, fields->symbol, {}, &KernelResources::symbol);
  if (kernel == kernels.end() || kernel->symbol != fields->symbol)
    return;
  if (record.attribute == RegisterCount)
    kernel->registers = fields->value;
  else if (record.attribute == StackSize && fields->value == unknownStackSize)
    kernel->stackBytes.reset();
  else if (record.attribute == StackSize)
    kernel->stackBytes = fields->value;
}

/// The cubin has 10 * major + minor, in a note or else in place of the ELF version.
targets::CudaVersion toolkitOf(std::string_view cubin, const Sections &sections) {
  // CUDA 12.8 and 12.9 had this note for the newest GPUs, and it has no number.
  if (sections.header(".note.nv.cuver").sh_size != 0)
    return 12080;
  const Elf64_Shdr note = sections.header(".note.nv.cuinfo");
  const std::uint16_t number =
      note.sh_size < sizeof(ToolkitNote)
          ? readAt<Elf64_Ehdr>(cubin, 0)->e_version
          : readAt<ToolkitNote>(cubin, note.sh_offset).value_or(ToolkitNote{}).toolkit;
  return number < 10 ? 0 : number / 10 * 1000 + number % 10 * 10;
}

bool holdsCodeOrData(std::string_view section) {
  return section.starts_with(".text.") || section.starts_with(".nv.global") ||
         section == ".nv.constant3";
}

} // namespace

Result<CubinFacts> readCubinFacts(std::string_view cubin) {
  const auto sections = Sections::read(cubin);
  if (!sections)
    return sections.error();
  return CubinFacts{.toolkit = toolkitOf(cubin, *sections),
                    .empty = std::ranges::none_of(sections->byName(), [](const auto &section) {
                      return holdsCodeOrData(section.first) && section.second.sh_size != 0;
                    })};
}

Result<Kernels> readKernels(std::string_view cubin) {
  auto sections = Sections::read(cubin);
  if (!sections)
    return sections.error();
  auto kernels = findKernels(*sections);
  if (!kernels)
    return kernels;
  if (const auto failure =
          visitRecords(*sections, ".nv.info", [&](InfoRecord record, std::string_view body) {
            applySharedRecord(record, body, *kernels);
          }))
    return *failure;
  return kernels;
}

std::string_view cubinAt(const void *header) {
  const auto *bytes = static_cast<const char *>(header);
  const Elf64_Ehdr fields = *readAt<Elf64_Ehdr>({bytes, sizeof(Elf64_Ehdr)}, 0);
  // The assembler puts both tables after the sections.
  return {bytes, std::max({sizeof(Elf64_Ehdr), fields.e_shoff + fields.e_shnum * sizeof(Elf64_Shdr),
                           fields.e_phoff + fields.e_phnum * sizeof(Elf64_Phdr)})};
}

} // namespace opencuda::image
