// CUDA's names in SYCL. Beside $0 and $(0), a pattern may hold:
//   *$0     what the argument points to, which is x for &x
//   &$0     the address of a symbol
//   @item   the work-item
//   @D      its number of dimensions
//   @size   the callee's template arguments
// Of several rows with one name, the last is taken that drops only arguments which change nothing.
#pragma once

#include "tools/migrate/model/Target.h"

namespace opencuda::migrate::sycl {

/// Types, constants, macros, attributes, and functions that only change their name.
llvm::ArrayRef<Mapping> names();
/// Calls whose pattern has the call's value.
llvm::ArrayRef<Mapping> hostCalls();
llvm::ArrayRef<Mapping> deviceCalls();
/// Calls whose pattern gives no status, and may throw. An empty one does nothing.
llvm::ArrayRef<Mapping> actions();
/// Each with its kind of USM.
llvm::ArrayRef<Mapping> allocators();
/// Each attribute with its member of device_properties.
llvm::ArrayRef<Mapping> deviceAttributes();
/// The members of device_properties.
llvm::ArrayRef<Mapping> properties();
/// Cooperative groups, without their namespace. A method starts with a dot, and its $0 is the
/// object; "block.NAME" is for one that is only ever called on a thread_block.
llvm::ArrayRef<Mapping> groups();

const Mapping *findRow(llvm::ArrayRef<Mapping> table, llvm::StringRef cuda);
inline const Mapping *findName(llvm::StringRef cuda) { return findRow(names(), cuda); }

/// The key of a name in `groups`; empty if it is not of cooperative groups.
std::string groupKeyOf(llvm::StringRef name);

/// float4, uchar3 and their kin, which keep their names.
bool isVectorName(llvm::StringRef name);

bool needsItem(const Use &use);
bool needsSubGroups(const Use &use);
bool needsDimensions(const Use &use);

} // namespace opencuda::migrate::sycl
