#include "tools/binary/Contents.h"

#include "driver/support/Errors.h"
#include "offload/image/Compression.h"
#include "offload/image/Selection.h"
#include "targets/Processor.h"

namespace opencuda::binary {

llvm::StringRef kindName(Kind kind) {
  constexpr llvm::StringRef names[] = {"cubin", "ptx", "bitcode", "lto-ir"};
  return names[static_cast<size_t>(kind)];
}

Kind Entry::kind() const {
  return unlinked.value_or(image.kind == image::Kind::Cubin ? Kind::Cubin : Kind::Ptx);
}

std::string Entry::label() const {
  if (unlinked == Kind::LtoIr)
    return "LTO IR lto" + image.arch.name().substr(2);
  return unlinked ? "bitcode " + image.arch.name() : image.label();
}

std::optional<targets::CudaVersion> Entry::oldestDriver() const {
  if (unlinked || image.virtualOnly || !image.oldestDriver())
    return std::nullopt;
  return image.oldestDriver();
}

bool Entry::runsOn(unsigned sm) const {
  return llvm::any_of(candidates, [&](const image::Image &candidate) {
    return !candidate.virtualOnly && image::runsOn(candidate.kind, candidate.arch, sm);
  });
}

std::vector<unsigned> Entry::runsOn() const {
  std::vector<unsigned> sms;
  for (const targets::Processor &processor : targets::processors())
    if (runsOn(processor.sm))
      sms.push_back(processor.sm);
  return sms;
}

llvm::Expected<std::string> Entry::bytes() const {
  // Its format is NVIDIA's secret, and so is what its flags mean.
  if (unlinked == Kind::LtoIr)
    return std::string(image.stored);
  auto plain = image::decompress(image);
  if (!plain)
    return blame("it " + plain.error().message);
  if (kind() == Kind::Ptx)
    plain->erase(plain->find_last_not_of('\0') + 1);
  return std::move(*plain);
}

llvm::Error Entry::blame(const llvm::Twine &cause) const {
  return failure(label() + " at offset " + llvm::Twine(offset) + " cannot be read: " + cause);
}

} // namespace opencuda::binary
