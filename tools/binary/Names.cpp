#include "tools/binary/Names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Demangle/ItaniumDemangle.h>
#include <llvm/Support/JSON.h>

namespace opencuda::binary {
namespace {

using llvm::StringRef;
using llvm::itanium_demangle::Node;

/// The demangler recurses as deep as the name is long.
constexpr size_t longestMangledName = 16 * 1024;
/// Each back-reference in a name can double the work.
constexpr size_t mostNodesPrinted = 200'000;

class BoundedOutput : public llvm::itanium_demangle::OutputBuffer {
public:
  ~BoundedOutput() override { std::free(getBuffer()); }

  void printLeft(const Node &node) override {
    if (++nodes_ < mostNodesPrinted)
      OutputBuffer::printLeft(node);
  }
  void printRight(const Node &node) override {
    if (++nodes_ < mostNodesPrinted)
      OutputBuffer::printRight(node);
  }
  bool isWhole() const { return nodes_ < mostNodesPrinted; }

private:
  size_t nodes_ = 0;
};

std::string demangleSymbol(const std::string &symbol) {
  llvm::ItaniumPartialDemangler parser;
  if (!symbol.starts_with("_Z") || symbol.size() > longestMangledName ||
      parser.partialDemangle(symbol.c_str()))
    return symbol;
  BoundedOutput output;
  const char *text = parser.finishDemangle(static_cast<BoundedOutput::OutputBuffer *>(&output));
  return output.isWhole() ? text : symbol;
}

} // namespace

std::optional<TargetRegion> parseTargetRegion(StringRef kernel) {
  // __omp_offloading_DEVICE_FILE_FUNCTION_lLINE, and _COUNT for a later one on the same line.
  if (!kernel.consume_front("__omp_offloading_"))
    return std::nullopt;
  auto [function, line] = kernel.split('_').second.split('_').second.rsplit("_l");
  TargetRegion region = {.function = demangleSymbol(function.str())};
  return line.consumeInteger(10, region.line) ? std::nullopt : std::optional(region);
}

std::string demangle(StringRef kernel) {
  const auto region = parseTargetRegion(kernel);
  return region ? "target region in " + region->function + ", line " + std::to_string(region->line)
                : demangleSymbol(kernel.str());
}

std::string asUnicode(StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

std::string printable(StringRef bytes) {
  std::string text = asUnicode(bytes);
  std::ranges::replace_if(text, [](char c) { return llvm::isASCII(c) && !llvm::isPrint(c); }, '?');
  return text;
}

} // namespace opencuda::binary
