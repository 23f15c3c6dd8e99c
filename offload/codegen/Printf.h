// NVIDIA's vprintf knows the length modifiers h, l and ll only, and no %F.
#pragma once

#include "offload/image/Image.h"

#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class AllocaInst;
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
  /// Whether it has %n, or a `long double` that may not be a double.
  bool exceedsVprintf = false;
};

/// The format that makes vprintf print what C's printf prints for `format`.
DeviceFormat translateFormat(std::string_view format);

/// Translates each string literal that reaches vprintf as its format. In OpenMP's code, a call
/// that this cannot put right goes to the device runtime's own printf.
void translatePrintfFormats(llvm::Module &module, image::Model model);

/// Clang packs the arguments of each printf into a structure of their own.
bool holdsPrintfArguments(const llvm::AllocaInst &local);

} // namespace opencuda::codegen
