// CUDA's intrinsics in OpenCL C.
#pragma once

#include "tools/migrate/model/Device.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace opencuda::migrate::opencl {

/// What a __half is kept in, since few devices have OpenCL's half. A __half2 is a vector of two.
inline constexpr llvm::StringRef HalfStorage = "ushort";

struct IntrinsicSpelling {
  /// For fillPattern, with the printed operands. Its value has the type of the call.
  std::string pattern;
  /// As an operand it needs parentheses.
  bool isOperation = false;
  /// It is overloaded or reads bits, so the operands' implicit casts must be printed.
  bool needsExactOperands = true;
  /// If set, the use gets this as a warning.
  std::string caveat;
};

/// One for each OpenCL program: it remembers the helper functions that its answers call.
class Intrinsics {
public:
  /// Of an Intrinsic in a function that `lower` gave; unset if it has no counterpart. `spaces` has
  /// one for each operand: "global", "local", "constant" or "private" for a pointer, else anything.
  std::optional<IntrinsicSpelling> spell(const device::Expression &call,
                                         llvm::ArrayRef<llvm::StringRef> spaces);

  /// OpenCL C that must come before the kernels; empty if they need none. It names nothing of the
  /// user's, and all that it defines begins with cuda_.
  const std::string &helpers() const { return helpers_; }

private:
  std::string helpers_;
};

/// For --list-apis.
std::vector<std::pair<std::string, std::string>> listIntrinsics();

} // namespace opencuda::migrate::opencl
