#include "tools/binary/Contents.h"

#include "driver/support/Errors.h"
#include "offload/image/Cubin.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CrashRecoveryContext.h>

namespace opencuda::binary {
namespace {

using llvm::StringRef;
using Kernels = std::vector<Kernel>;

constexpr targets::CudaVersion firstToolkitToMarkSpills = 12060;

llvm::Expected<Kernels> cubinKernels(std::string_view cubin) {
  const auto resources = image::readKernels(cubin);
  if (!resources)
    return failure(resources.error().message);
  const bool marksSpills = image::readCubinFacts(cubin)->toolkit >= firstToolkitToMarkSpills;
  Kernels kernels;
  for (const image::KernelResources &kernel : *resources) {
    kernels.push_back({kernel.name, kernel.registers, kernel.sharedBytes, kernel.constantBytes,
                       kernel.stackBytes, kernel.codeBytes, kernel.spills, kernel.barriers,
                       kernel.maxThreadsPerBlock, kernel.symbol});
    if (!marksSpills && kernel.spills == 0 && kernel.stackBytes != 0U)
      kernels.back().spills.reset();
  }
  return kernels;
}

bool isWordCharacter(char c) { return llvm::isAlnum(c) || StringRef("_$%.").contains(c); }

/// Takes the next word or punctuation mark that is outside comments and strings.
StringRef takeToken(StringRef &ptx) {
  for (;;) {
    ptx = ptx.ltrim();
    if (ptx.consume_front("//"))
      ptx = ptx.drop_until([](char c) { return c == '\n' || c == '\r'; });
    else if (ptx.consume_front("/*"))
      ptx = ptx.split("*/").second;
    else if (ptx.consume_front("\""))
      ptx = ptx.split('"').second;
    else
      break;
  }
  const StringRef token =
      ptx.take_front(std::max<size_t>(ptx.take_while(isWordCharacter).size(), 1));
  ptx = ptx.drop_front(token.size());
  return token;
}

/// An `.entry` whose body comes before any semicolon is a definition.
Kernels ptxKernels(StringRef ptx) {
  Kernels kernels;
  StringRef pending;
  for (StringRef token; !(token = takeToken(ptx)).empty();) {
    if (token == ".entry")
      pending = takeToken(ptx);
    else if (token == ".pragma")
      takeToken(ptx);
    else if (token == ";")
      pending = "";
    else if (token == "{" && !pending.empty())
      kernels.push_back({.name = std::exchange(pending, "").str()});
  }
  return kernels;
}

llvm::Expected<Kernels> bitcodeKernels(std::string bitcode) {
  embed::DeviceSymbols symbols;
  std::string cause = "the bitcode is damaged";
  // LLVM's reader can crash on damaged bitcode, and another compiler's has no checksum.
  llvm::CrashRecoveryContext::Enable();
  llvm::CrashRecoveryContext().RunSafely([&] {
    cause = toString(embed::readDeviceSymbols({.bitcode = std::move(bitcode)}).moveInto(symbols));
  });
  llvm::CrashRecoveryContext::Disable();
  if (!cause.empty())
    return failure(cause);
  Kernels kernels;
  for (std::string &name : symbols.kernels)
    kernels.push_back({.name = std::move(name)});
  return kernels;
}

llvm::Expected<Kernels> unsortedKernels(Kind kind, std::string bytes) {
  if (kind == Kind::Bitcode)
    return bitcodeKernels(std::move(bytes));
  return kind == Kind::Cubin ? cubinKernels(bytes) : ptxKernels(bytes);
}

llvm::Expected<image::CubinFacts> factsOf(const Entry &cubin) {
  auto bytes = cubin.bytes();
  if (!bytes)
    return bytes.takeError();
  const auto facts = image::readCubinFacts(*bytes);
  if (!facts)
    return cubin.blame(facts.error().message);
  return *facts;
}

} // namespace

llvm::Expected<Kernels> readKernels(const Entry &entry) {
  if (entry.kind() == Kind::LtoIr)
    return Kernels();
  auto bytes = entry.bytes();
  if (!bytes)
    return bytes.takeError();
  auto kernels = unsortedKernels(entry.kind(), std::move(*bytes));
  if (!kernels)
    return entry.blame(toString(kernels.takeError()));
  std::ranges::sort(*kernels, {}, &Kernel::name);
  return kernels;
}

llvm::Error probe(Module &module) {
  std::vector<Entry *> cubins;
  for (Entry &entry : module.entries)
    if (entry.kind() == Kind::Cubin && !entry.ours)
      cubins.push_back(&entry);
  if (cubins.empty())
    return llvm::Error::success();
  const auto [smallest, largest] =
      std::ranges::minmax(cubins, {}, [](const Entry *entry) { return entry->image.size; });
  auto facts = factsOf(*smallest);
  if (facts && facts->empty)
    facts = factsOf(*largest);
  if (!facts)
    return facts.takeError();
  module.empty = facts->empty;
  // One run of a compiler made them all.
  for (Entry *cubin : cubins)
    cubin->image.toolkit = cubin->candidates.front().toolkit = facts->toolkit;
  return llvm::Error::success();
}

} // namespace opencuda::binary
