#include "offload/embed/DeviceUnit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/OffloadBinary.h>
#include <llvm/Support/xxhash.h>

namespace opencuda::embed {
namespace {

using llvm::object::OffloadBinary;

constexpr llvm::StringLiteral versionKey = "opencuda";
constexpr llvm::StringLiteral version = "1";

/// LLVM's reader can crash on damaged bitcode, so damage must be found before it looks.
std::string checksumOf(llvm::StringRef bitcode) {
  return llvm::utohexstr(llvm::xxh3_64bits(bitcode));
}

llvm::Expected<DeviceUnit> toUnit(const OffloadBinary &binary) {
  if (binary.getString(versionKey) != version)
    return llvm::createStringError("device code has format version " +
                                   binary.getString(versionKey) + ", which needs a newer OpenCUDA");
  if (binary.getString("checksum") != checksumOf(binary.getImage()))
    return llvm::createStringError("device code is damaged: its checksum is wrong");
  const auto arch = targets::Arch::fromName(binary.getArch());
  if (!arch)
    return llvm::createStringError("device code names no architecture");
  const bool isCuda = binary.getOffloadKind() == llvm::object::OFK_Cuda;
  return DeviceUnit{.model = isCuda ? image::Model::Cuda : image::Model::OpenMP,
                    .arch = *arch,
                    .source = binary.getString("source").str(),
                    .object = binary.getString("object").str(),
                    .settings = binary.getString("settings").str(),
                    .bitcode = binary.getImage().str()};
}

/// OffloadBinary::create checks where its tables start, but not where their rows lead.
bool staysInside(llvm::StringRef bytes) {
  const auto &header = *reinterpret_cast<const OffloadBinary::Header *>(bytes.data());
  const auto fits = [&](uint64_t offset, uint64_t count, uint64_t size) {
    return offset <= bytes.size() && count <= (bytes.size() - offset) / size;
  };
  if (!fits(header.EntryOffset, 1, sizeof(OffloadBinary::Entry)))
    return false;
  const auto &entry =
      *reinterpret_cast<const OffloadBinary::Entry *>(&bytes.data()[header.EntryOffset]);
  if (!fits(entry.ImageOffset, entry.ImageSize, 1) ||
      !fits(entry.StringOffset, entry.NumStrings, sizeof(OffloadBinary::StringEntry)))
    return false;
  const llvm::ArrayRef strings(
      reinterpret_cast<const OffloadBinary::StringEntry *>(&bytes.data()[entry.StringOffset]),
      entry.NumStrings);
  return llvm::all_of(strings, [&](const OffloadBinary::StringEntry &row) {
    return row.KeyOffset < bytes.size() && row.ValueOffset < bytes.size();
  });
}

} // namespace

std::string writeDeviceUnit(const DeviceUnit &unit) {
  const std::string arch = unit.arch.name();
  const std::string checksum = checksumOf(unit.bitcode);
  OffloadBinary::OffloadingImage image;
  image.TheImageKind = llvm::object::IMG_Bitcode;
  image.TheOffloadKind =
      unit.model == image::Model::Cuda ? llvm::object::OFK_Cuda : llvm::object::OFK_OpenMP;
  image.StringData[versionKey] = version;
  image.StringData["triple"] = "nvptx64-nvidia-cuda";
  image.StringData["arch"] = arch;
  image.StringData["source"] = unit.source;
  image.StringData["object"] = unit.object;
  image.StringData["settings"] = unit.settings;
  image.StringData["checksum"] = checksum;
  image.Image = llvm::MemoryBuffer::getMemBuffer(unit.bitcode);
  return std::string(OffloadBinary::write(image));
}

llvm::Expected<std::vector<DeviceUnit>> readDeviceUnits(llvm::StringRef section) {
  // An archive member need not be aligned, and the copy ends in a NUL that stops any string.
  const auto aligned = llvm::MemoryBuffer::getMemBufferCopy(section);
  std::vector<DeviceUnit> units;
  for (llvm::StringRef rest = aligned->getBuffer().ltrim('\0'); !rest.empty();) {
    if (rest.size() < sizeof(OffloadBinary::Header) || !staysInside(rest))
      return llvm::createStringError("device code is damaged: it is cut short");
    auto binary = OffloadBinary::create({rest, ""});
    if (!binary)
      return llvm::createStringError("device code is damaged: " + toString(binary.takeError()));
    auto unit = toUnit(**binary);
    if (!unit)
      return unit.takeError();
    units.push_back(std::move(*unit));
    rest = rest.substr((*binary)->getSize()).ltrim('\0');
  }
  return units;
}

llvm::Expected<DeviceSymbols> readDeviceSymbols(const DeviceUnit &unit) {
  llvm::LLVMContext context;
  auto module = llvm::getLazyBitcodeModule({unit.bitcode, unit.source}, context,
                                           /*ShouldLazyLoadMetadata=*/true);
  if (!module)
    return module.takeError();
  DeviceSymbols symbols;
  for (const llvm::GlobalValue &value : (*module)->global_values()) {
    if (value.isDiscardableIfUnused() || value.getName().starts_with("llvm."))
      continue;
    const auto *function = llvm::dyn_cast<llvm::Function>(&value);
    if (value.isDeclaration())
      symbols.undefined.push_back(value.getName().str());
    else if (function && function->hasKernelCallingConv())
      symbols.kernels.push_back(value.getName().str());
    else
      symbols.defined.push_back(value.getName().str());
  }
  return symbols;
}

} // namespace opencuda::embed
