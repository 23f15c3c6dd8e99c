#include "driver/binary/Contents.h"

#include "driver/support/Errors.h"
#include "offload/image/Cubin.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda::binary {
namespace {

using llvm::StringRef;
using Kernels = std::vector<Kernel>;

llvm::Expected<Kernels> cubinKernels(std::string_view cubin) {
  const auto resources = image::readKernels(cubin);
  if (!resources)
    return failure(resources.error().message);
  Kernels kernels;
  for (const image::KernelResources &kernel : *resources)
    kernels.push_back({kernel.name, kernel.registers, kernel.sharedBytes, kernel.constantBytes,
                       kernel.stackBytes, kernel.codeBytes, kernel.spills, kernel.barriers,
                       kernel.maxThreadsPerBlock, kernel.symbol});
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

llvm::Expected<Kernels> bitcodeKernels(const embed::DeviceUnit &unit) {
  auto symbols = embed::readDeviceSymbols(unit);
  if (!symbols)
    return symbols.takeError();
  Kernels kernels;
  for (std::string &name : symbols->kernels)
    kernels.push_back({.name = std::move(name)});
  return kernels;
}

llvm::Expected<Kernels> unsortedKernels(const Entry &entry) {
  if (entry.unit)
    return bitcodeKernels(*entry.unit);
  const auto bytes = entry.image.contents();
  if (!bytes)
    return failure(bytes.error().message);
  return entry.kind() == Kind::Cubin ? cubinKernels(*bytes) : ptxKernels(*bytes);
}

} // namespace

llvm::Expected<Kernels> readKernels(const Entry &entry) {
  auto kernels = unsortedKernels(entry);
  if (kernels)
    std::ranges::sort(*kernels, {}, &Kernel::name);
  return kernels;
}

} // namespace opencuda::binary
