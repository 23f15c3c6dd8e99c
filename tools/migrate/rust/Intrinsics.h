// CUDA's device functions in Rust.
#pragma once

#include "tools/migrate/model/Device.h"

#include <llvm/ADT/StringRef.h>

namespace opencuda::migrate::rust {

struct Intrinsic {
  /// A letter for the result, then for each parameter, tells what Rust has there: 'x' whatever
  /// CUDA has, 'r' the type of CUDA's result, 'b' bool, 'i' i32, 'u' u32, 'l' i64, 'f' f32, 'd'
  /// f64.
  llvm::StringRef signature;
  /// In which $0 is the first argument. Empty for a function of libdevice.
  std::string pattern;
  /// Of a function of libdevice, less __nv_.
  std::string symbol;
};

/// Null if it has no translation. printf is not among them.
const Intrinsic *findIntrinsic(const device::Expression &call);

/// Whether it is a method of a number, or a function of libdevice.
bool isPureIntrinsic(const device::Expression &call);

/// The call with its arguments and its result converted as the signature says.
device::Expression adaptedIntrinsic(device::Expression call);

std::vector<std::pair<std::string, std::string>> listIntrinsics();

} // namespace opencuda::migrate::rust
