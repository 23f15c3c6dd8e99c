#include "offload/image/Image.h"

#include "offload/image/Bytes.h"
#include "offload/image/Compression.h"

#include <elf.h>

#include <algorithm>
#include <charconv>

namespace opencuda::image {
namespace {

constexpr unsigned firstAbiWithShiftedSm = 8;
constexpr std::uint32_t oldLayoutSpecificFlag = 0x800;

Result<Image> readCubin(std::string_view bytes) {
  const auto header = readAt<Elf64_Ehdr>(bytes, 0);
  if (!header || header->e_machine != EM_CUDA)
    return Failure{"an ELF file that is not a cubin"};
  Image image{.kind = Kind::Cubin, .stored = bytes, .size = bytes.size()};
  if (header->e_ident[EI_ABIVERSION] >= firstAbiWithShiftedSm) {
    image.arch.sm = (header->e_flags >> 8) & 0xff;
  } else {
    image.arch.sm = header->e_flags & 0xff;
    if (header->e_flags & oldLayoutSpecificFlag)
      image.arch.suffix = targets::Suffix::Specific;
  }
  // The new layout shows the suffix only in the note that records the assembler's arguments.
  constexpr std::string_view archOption = "-arch ";
  if (const size_t at = bytes.find(std::string(archOption) + image.arch.name()); at != bytes.npos) {
    const std::string_view rest = bytes.substr(at + archOption.size());
    image.arch = targets::Arch::fromName(rest.substr(0, rest.find(' '))).value_or(image.arch);
  }
  return image;
}

/// The first word after a directive that starts a line.
std::string_view directiveOperand(std::string_view ptx, std::string_view directive) {
  for (size_t at = ptx.find(directive); at != ptx.npos; at = ptx.find(directive, at + 1)) {
    const size_t before = ptx.substr(0, at).find_last_not_of(" \t");
    if (before != ptx.npos && ptx[before] != '\n')
      continue;
    const size_t start = ptx.find_first_not_of(" \t", at + directive.size());
    if (start != ptx.npos)
      return ptx.substr(start, ptx.find_first_of(" \t\r\n,/", start) - start);
  }
  return {};
}

Result<Image> readPtx(std::string_view text) {
  const auto arch = targets::Arch::fromName(directiveOperand(text, ".target"));
  const std::string_view version = directiveOperand(text, ".version");
  const size_t dot = version.find('.');
  if (!arch || dot == version.npos)
    return Failure{"neither a cubin nor PTX with .version and .target"};
  Image image{.kind = Kind::Ptx, .arch = *arch, .stored = text, .size = text.size()};
  std::from_chars(version.begin(), version.begin() + dot, image.ptxVersion.major);
  std::from_chars(version.begin() + dot + 1, version.end(), image.ptxVersion.minor);
  return image;
}

} // namespace

std::string Image::label() const {
  return kind == Kind::Cubin ? "cubin " + arch.name() : "PTX " + arch.virtualName();
}

targets::CudaVersion Image::oldestDriver() const {
  // A cubin loads on any driver of its toolkit's major version.
  return kind == Kind::Cubin ? toolkit / 1000 * 1000 : targets::firstDriverFor(ptxVersion);
}

Result<std::string> Image::contents() const {
  auto bytes = decompress(*this);
  if (!bytes)
    return Failure{label() + " is damaged: it " + bytes.error().message};
  if (kind == Kind::Ptx)
    bytes->erase(bytes->find_last_not_of('\0') + 1);
  return bytes;
}

std::string_view modelName(Model model) { return model == Model::Cuda ? "cuda" : "openmp"; }

const Image *findSourcePtx(std::span<const Image> images, const Image &cubin) {
  const auto found = std::ranges::find_if(images, [&](const Image &image) {
    return image.kind == Kind::Ptx && image.arch == cubin.sourceArch.value_or(cubin.arch);
  });
  return found == images.end() ? nullptr : &*found;
}

Result<Image> readBareImage(std::string_view bytes) {
  return bytes.starts_with(ELFMAG) ? readCubin(bytes) : readPtx(bytes);
}

} // namespace opencuda::image
