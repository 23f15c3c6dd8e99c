// Numbers, strings and printf's formats as OpenCL C spells them.
#pragma once

#include "tools/migrate/model/Device.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace opencuda::migrate::opencl {

std::string spellLiteral(const device::Expression &literal);

/// A cast of a literal as one literal, if that is plainly the same: 0.0f for `(float)0`.
std::optional<device::Expression> foldCast(const device::Expression &cast);

/// Of an integer Literal or Constant, or of warpSize, under casts that keep a small number.
std::optional<int64_t> integerValueOf(const device::Expression &expression);

std::string quote(llvm::StringRef bytes);

/// Of an Aggregate of chars that reads as a string.
std::optional<std::string> textOf(const device::Expression &aggregate);

struct PrintfCall {
  std::string format;
  std::vector<const device::Expression *> arguments;
  /// A %s is given something else than a literal.
  bool printsVariableString = false;
};

/// From the operands of CUDA's printf.
llvm::Expected<PrintfCall> translatePrintf(llvm::ArrayRef<device::Expression> operands);

} // namespace opencuda::migrate::opencl
