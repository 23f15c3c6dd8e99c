// Expressions built without what C's conversions leave and a person would not write.
#pragma once

#include "tools/migrate/model/DeviceBuild.h"

#include <llvm/ADT/StringRef.h>

namespace opencuda::migrate::rust {

bool isVoid(const device::Type &type);
bool isInteger(const device::Type &type);
bool isLiteral(const device::Expression &expression);
bool isLiteral(const device::Expression &expression, int64_t value);
/// An array that becomes a pointer.
bool isDecay(const device::Expression &expression);
/// A cast from *mut to *const, which Rust makes unasked where it knows the type.
bool isCoercion(const device::Expression &expression);
/// Whether it is the same place when it is evaluated again, after a write to it.
bool isStable(const device::Expression &place);
/// Whether they are one type in Rust, where a pointer's constness counts.
bool isSameInRust(const device::Type &a, const device::Type &b);
/// No other thread sees a private variable.
bool isVolatileAccess(const device::Expression &place);
/// All arithmetic wraps, with overflow checks off. This is where it is plainly meant to, as in a
/// hash, and a method says so.
llvm::StringRef wrappingMethod(llvm::StringRef symbol, const device::Expression &left,
                               const device::Expression &right);

/// Of a scalar type.
device::Expression zeroOf(const device::Type &type);
/// To Bool it is a comparison. A literal changes its type if it keeps its value.
device::Expression converted(device::Expression value, const device::Type &type);
device::Expression negated(device::Expression condition);
/// Of a Binary whose operands are simple already.
device::Expression simplifiedBinary(device::Expression binary);

} // namespace opencuda::migrate::rust
