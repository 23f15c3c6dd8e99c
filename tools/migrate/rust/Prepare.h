// Brings a copy of the tree nearer to Rust before it is printed:
// - every type tells whether Rust sees a *const or a *mut there, and a Cast joins any that differ;
// - a shared variable is a pointer to its storage;
// - side effects that can be statements of their own are.
#pragma once

#include "tools/migrate/model/DeviceQueries.h"

#include <llvm/ADT/DenseSet.h>

namespace opencuda::migrate::rust {

struct Body {
  std::vector<device::Statement> statements;
  /// The variables that need `mut`, and those of them that a pointer may change.
  llvm::DenseSet<const device::Variable *> changed, exposed;
};

Body prepare(const device::Function &function);
/// An initialiser.
device::Expression prepare(device::Expression value, const device::Type &type);

bool isShared(const device::Variable &variable);
/// Never of a shared one, which PTX aligns.
bool isOverAligned(const device::Variable &variable);
/// What a shared variable is in Rust.
device::Type pointerToShared(const device::Variable &variable);

} // namespace opencuda::migrate::rust
