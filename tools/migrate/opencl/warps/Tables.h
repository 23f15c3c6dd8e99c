// The rows behind Intrinsics. In their text, @T is the type that a call works on, @U the unsigned
// integer of its size and @A the prefix of its atomic functions; @S and @R are the address spaces
// of the first two operands.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace opencuda::migrate::opencl {

struct IntrinsicRow {
  /// Names, with spaces between them.
  llvm::StringRef cuda;
  llvm::StringRef pattern;
  /// What @T may be, likewise; anything if it is empty. The first row that fits is taken.
  llvm::StringRef types = {};
  llvm::StringRef caveat = {};
};

/// A function that patterns, or other helpers, call.
struct Helper {
  llvm::StringRef name;
  llvm::StringRef definition;
};

llvm::ArrayRef<IntrinsicRow> intrinsicRows();
/// Patterns on floats for the functions of __half and __half2, whose operands and results are
/// converted around them.
llvm::ArrayRef<IntrinsicRow> halfRows();
/// Each comes after those that it calls.
llvm::ArrayRef<Helper> helperRows();

} // namespace opencuda::migrate::opencl
