#include "tools/inspect/Gpus.h"

#include "driver/options/ArchList.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/toolkit/LocalGpus.h"
#include "targets/Products.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace opencuda::inspect {
namespace {

using llvm::Error;
using llvm::StringRef;
using Gpus = std::vector<Gpu>;

constexpr size_t mostWordsInName = 10;
/// A toolkit that knows every architecture.
constexpr targets::CudaVersion anyToolkit = 99000;

Error addArchs(StringRef item, Gpus &gpus) {
  ArchList list;
  if (Error error = list.add(item))
    return error;
  auto archs = list.resolve(anyToolkit, localGpus);
  if (!archs)
    return archs.takeError();
  // A suffix belongs to an image; the GPU has none.
  for (const auto &[arch, uses] : *archs)
    gpus.push_back({.sm = arch.sm, .wantsCubin = !uses.cubins.empty(), .wantsPtx = uses.jit});
  return Error::success();
}

/// OpenCUDA does not compile for these, but older toolkits do.
std::optional<unsigned> retiredCapability(StringRef item) {
  if (item.consume_front_insensitive("sm"))
    item.consume_front("_");
  for (const targets::ProductName &product : targets::productNames())
    if (const targets::Arch arch{product.sm};
        item == std::to_string(arch.sm) ||
        item == std::to_string(arch.major()) + "." + std::to_string(arch.minor()))
      return arch.sm;
  return std::nullopt;
}

Error unknownProduct(StringRef name) {
  std::vector<targets::ProductName> products = targets::productNames();
  // The newest come first among names that are equally near.
  std::ranges::sort(products, {}, [&](const targets::ProductName &product) {
    return std::tuple(name.edit_distance_insensitive(product.name), ~product.sm, product.name);
  });
  std::vector<StringRef> nearest;
  for (const targets::ProductName &product : llvm::ArrayRef(products).take_front(3))
    nearest.emplace_back(product.name);
  return usageError("unknown GPU '" + name + "'\n  nearest valid names: " +
                    llvm::join(nearest, ", ") + "\n  or give its architecture, such as sm_90");
}

bool looksLikeArch(StringRef word) {
  return llvm::isDigit(word.front()) || word.starts_with_insensitive("sm") ||
         word.starts_with_insensitive("compute");
}

/// Takes the longest run of words that names a product, or else one architecture.
Error takeGpu(llvm::ArrayRef<StringRef> &words, Gpus &gpus) {
  for (size_t count = std::min(words.size(), mostWordsInName); count > 0; --count)
    if (const auto product = targets::findProduct(llvm::join(words.take_front(count), " "))) {
      gpus.push_back({.sm = product->sm, .product = std::string(product->name)});
      words = words.drop_front(count);
      return Error::success();
    }
  const std::string rest = llvm::join(words, " ");
  const StringRef word = words.consume_front();
  Error error = addArchs(word, gpus);
  const auto retired = error ? retiredCapability(word) : std::nullopt;
  if (!error || (!retired && looksLikeArch(word)))
    return error;
  consumeError(std::move(error));
  if (!retired)
    return unknownProduct(rest);
  gpus.push_back({.sm = *retired});
  return Error::success();
}

Error addList(StringRef list, Gpus &gpus) {
  if (splitArchList(list).empty())
    return usageError("the list of GPUs is empty\n  for example: sm_86,H100,\"RTX 5090\"");
  llvm::SmallVector<StringRef> items;
  llvm::SplitString(list, items, ",;\n");
  for (const StringRef item : items) {
    const std::vector<StringRef> all = splitArchList(item);
    for (llvm::ArrayRef words = all; !words.empty();)
      if (Error error = takeGpu(words, gpus))
        return error;
  }
  return Error::success();
}

Error addFleet(StringRef path, Gpus &gpus) {
  auto bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  auto fleet = parseFleet(*bytes, path);
  if (!fleet)
    return fleet.takeError();
  llvm::append_range(gpus, *fleet);
  return Error::success();
}

Error addValue(StringRef value, Gpus &gpus) {
  if (value == "-" || value.contains('/') || value.ends_with_insensitive(".csv"))
    return addFleet(value, gpus);
  // A list wins, since a program may well be called sm_90.
  Gpus listed;
  Error error = addList(value, listed);
  if (error && llvm::sys::fs::is_regular_file(value)) {
    consumeError(std::move(error));
    return addFleet(value, gpus);
  }
  llvm::append_range(gpus, listed);
  return error;
}

} // namespace

std::string Gpu::label() const {
  return product.empty() ? archName() : product + " (" + archName() + ")";
}

llvm::Expected<Gpus> parseGpus(llvm::ArrayRef<std::string> values) {
  Gpus given;
  for (const std::string &value : values)
    if (Error error = addValue(value, given))
      return error;
  const auto key = [](const Gpu &gpu) { return std::tie(gpu.sm, gpu.product, gpu.driverBranch); };
  std::ranges::sort(given, {}, key);
  Gpus gpus;
  for (const Gpu &gpu : given) {
    if (gpus.empty() || key(gpus.back()) != key(gpu)) {
      gpus.push_back(gpu);
      continue;
    }
    gpus.back().count += gpu.count;
    gpus.back().wantsCubin |= gpu.wantsCubin;
    gpus.back().wantsPtx |= gpu.wantsPtx;
  }
  return gpus;
}

} // namespace opencuda::inspect
