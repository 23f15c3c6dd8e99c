// NVIDIA's vprintf knows the length modifiers h, l and ll only, and no %F.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace opencuda::codegen {

/// An argument of %hhd or the like, which must be cut to a byte before it is printed as an int.
struct ByteArgument {
  /// Its place in vprintf's argument buffer.
  unsigned offset = 0;
  bool isSigned = false;

  bool operator==(const ByteArgument &) const = default;
};

struct DeviceFormat {
  std::string text;
  std::vector<ByteArgument> bytes;
};

/// The format that makes vprintf print what C's printf prints for `format`.
DeviceFormat translateFormat(std::string_view format);

/// Translates each string literal that reaches vprintf as its format.
void translatePrintfFormats(llvm::Module &module);

} // namespace opencuda::codegen
