#include "runtime/openmp/facade/Carrier.h"

#include "offload/image/Bytes.h"

#include <elf.h>

namespace opencuda::openmp::facade {
namespace {

enum Section : Elf64_Half { NoSection, Environments, Symbols, Names, SectionCount };

/// The three sections follow it, in that order.
struct Front {
  Elf64_Ehdr header;
  Elf64_Shdr sections[SectionCount];
  RegisteredCode *program;
};

// The cubin layout before CUDA 13, with the capability in the low byte of the flags.
constexpr unsigned char cudaOsAbi = 51;
constexpr unsigned char cudaAbiVersion = 7;
constexpr Elf64_Word addresses64Flag = 0x400;

constexpr Elf64_Ehdr header{
    .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT, cudaOsAbi,
                cudaAbiVersion},
    .e_type = ET_EXEC,
    .e_machine = EM_CUDA,
    .e_version = EV_CURRENT,
    .e_shoff = offsetof(Front, sections),
    .e_flags = carrierArch.sm | addresses64Flag,
    .e_ehsize = sizeof(Elf64_Ehdr),
    .e_shentsize = sizeof(Elf64_Shdr),
    .e_shnum = SectionCount,
    .e_shstrndx = Names,
};

} // namespace

std::string makeCarrier(RegisteredCode *program) {
  const auto entries = program ? std::span(program->entries) : std::span<Entry>();
  const std::string environments(entries.size() * kernelEnvironmentBytes, '\0');
  std::string symbols(sizeof(Elf64_Sym), '\0');
  std::string names(1, '\0');
  for (size_t index = 0; index < entries.size(); ++index) {
    if (!entries[index].isKernel())
      continue;
    image::append(symbols, Elf64_Sym{.st_name = static_cast<Elf64_Word>(names.size()),
                                     .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT),
                                     .st_shndx = Environments,
                                     .st_value = index * kernelEnvironmentBytes,
                                     .st_size = kernelEnvironmentBytes});
    names += environmentName(entries[index]) + '\0';
  }

  Front front{.header = header, .program = program};
  front.sections[Environments] = {
      .sh_type = SHT_PROGBITS, .sh_offset = sizeof(Front), .sh_size = environments.size()};
  front.sections[Symbols] = {.sh_type = SHT_SYMTAB,
                             .sh_offset = sizeof(Front) + environments.size(),
                             .sh_size = symbols.size(),
                             .sh_link = Names,
                             .sh_info = 1,
                             .sh_entsize = sizeof(Elf64_Sym)};
  front.sections[Names] = {.sh_type = SHT_STRTAB,
                           .sh_offset = sizeof(Front) + environments.size() + symbols.size(),
                           .sh_size = names.size()};
  std::string carrier;
  image::append(carrier, front);
  return carrier + environments + symbols + names;
}

RegisteredCode *programOf(const void *carrier) {
  return image::readAt<Front>({static_cast<const char *>(carrier), sizeof(Front)}, 0)->program;
}

std::string environmentName(const Entry &kernel) {
  return std::string(kernel.name) + "_kernel_environment";
}

void *environmentIn(void *carrier, size_t index) {
  return static_cast<char *>(carrier) + sizeof(Front) + index * kernelEnvironmentBytes;
}

} // namespace opencuda::openmp::facade
