#include "offload/image/Cubin.h"

#include "offload/image/Bytes.h"

#include <elf.h>

#include <algorithm>
#include <map>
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

constexpr std::uint8_t sizedFormat = 4;
constexpr std::uint8_t stackSizeAttribute = 0x12;
constexpr std::uint8_t registerCountAttribute = 0x2f;
constexpr std::uint32_t unknownStackSize = 0xffffffff;

Failure damaged(const char *what) { return {std::string("the cubin is damaged: ") + what}; }

std::optional<std::string_view> stringAt(std::string_view table, std::uint64_t offset) {
  const size_t end = table.find('\0', offset);
  return end == table.npos ? std::nullopt : sliceAt(table, offset, end - offset);
}

class Sections {
public:
  static Result<Sections> read(std::string_view file) {
    const auto header = readAt<Elf64_Ehdr>(file, 0);
    const auto first = header ? readAt<Elf64_Shdr>(file, header->e_shoff) : std::nullopt;
    if (!first)
      return damaged("its section table is missing");
    // Numbers too large for the file header are in section 0.
    const std::uint64_t count = header->e_shnum ? header->e_shnum : first->sh_size;
    const std::uint64_t namesIndex =
        header->e_shstrndx == SHN_XINDEX ? first->sh_link : header->e_shstrndx;
    if (count > (file.size() - header->e_shoff) / sizeof(Elf64_Shdr) || namesIndex >= count)
      return damaged("its section table is cut short");

    const auto section = [&](std::uint64_t index) {
      return *readAt<Elf64_Shdr>(file, header->e_shoff + index * sizeof(Elf64_Shdr));
    };
    Sections sections(file);
    const std::string_view names = sections.contents(section(namesIndex)).value_or("");
    for (std::uint64_t index = 0; index < count; ++index) {
      const auto name = stringAt(names, section(index).sh_name);
      if (!name)
        return damaged("a section has no name");
      sections.byName_.emplace(*name, section(index));
    }
    return sections;
  }

  /// An absent section reads as an empty one.
  Elf64_Shdr header(std::string_view name) const {
    const auto found = byName_.find(name);
    return found == byName_.end() ? Elf64_Shdr{} : found->second;
  }

  std::optional<std::string_view> contents(const Elf64_Shdr &section) const {
    return sliceAt(file_, section.sh_offset, section.sh_size);
  }

private:
  explicit Sections(std::string_view file) : file_(file) {}

  std::string_view file_;
  std::unordered_map<std::string_view, Elf64_Shdr> byName_;
};

using KernelsBySymbol = std::map<std::uint64_t, KernelResources>;

KernelResources measure(const Sections &sections, const std::string &name) {
  const Elf64_Shdr code = sections.header(".text." + name);
  // The old layout has the register count here; .nv.info overrides it where it is present.
  return {.name = name,
          .registers = code.sh_info >> 24,
          .sharedBytes = sections.header(".nv.shared." + name).sh_size,
          .constantBytes = sections.header(".nv.constant0." + name).sh_size,
          .codeBytes = code.sh_size};
}

Result<KernelsBySymbol> findKernels(const Sections &sections) {
  const auto symbols = sections.contents(sections.header(".symtab"));
  const auto names = sections.contents(sections.header(".strtab"));
  if (!symbols || !names)
    return damaged("its symbol table is cut short");
  KernelsBySymbol kernels;
  for (std::uint64_t index = 0;
       const auto symbol = readAt<Elf64_Sym>(*symbols, index * sizeof(Elf64_Sym)); ++index) {
    if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || !(symbol->st_other & kernelSymbolFlag) ||
        symbol->st_shndx == SHN_UNDEF)
      continue;
    const auto name = stringAt(*names, symbol->st_name);
    if (!name)
      return damaged("a kernel has no name");
    kernels.emplace(index, measure(sections, std::string(*name)));
  }
  return kernels;
}

void applyRecord(std::uint8_t attribute, std::string_view body, KernelsBySymbol &kernels) {
  const auto fields = readAt<FunctionValue>(body, 0);
  const auto found = fields ? kernels.find(fields->symbol) : kernels.end();
  if (found == kernels.end())
    return;
  if (attribute == registerCountAttribute)
    found->second.registers = fields->value;
  else if (attribute == stackSizeAttribute && fields->value == unknownStackSize)
    found->second.stackBytes.reset();
  else if (attribute == stackSizeAttribute)
    found->second.stackBytes = fields->value;
}

bool applyRecords(std::string_view records, KernelsBySymbol &kernels) {
  while (const auto record = readAt<InfoRecord>(records, 0)) {
    const auto body =
        sliceAt(records, sizeof(InfoRecord), record->format == sizedFormat ? record->size : 0);
    if (!body)
      return false;
    applyRecord(record->attribute, *body, kernels);
    records.remove_prefix(sizeof(InfoRecord) + body->size());
  }
  return true;
}

} // namespace

Result<std::vector<KernelResources>> readKernels(std::string_view cubin) {
  const auto sections = Sections::read(cubin);
  if (!sections)
    return sections.error();
  auto found = findKernels(*sections);
  if (!found)
    return found.error();
  const auto records = sections->contents(sections->header(".nv.info"));
  if (!records || !applyRecords(*records, *found))
    return damaged("its kernel attributes are cut short");

  std::vector<KernelResources> kernels;
  for (auto &[symbol, kernel] : *found)
    kernels.push_back(std::move(kernel));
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
