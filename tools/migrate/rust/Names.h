// What things and types are called in kernels.rs.
#pragma once

#include "tools/migrate/model/DeviceQueries.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace opencuda::migrate::rust {

/// An array's constness may be its elements'.
bool isConstant(const device::Type &type);

/// With r# or an underscore if it is one of Rust's keywords.
std::string identifier(llvm::StringRef name);

class Names {
public:
  explicit Names(const device::Module &module);

  /// Of a function, a record, a constant or a global.
  const std::string &of(const void *item) const { return items_.at(item); }
  bool has(const void *item) const { return items_.contains(item); }
  const device::Constant &constant(llvm::StringRef name) const { return *constants_.at(name); }
  /// A kernel that does the same as another goes by that one's name, and is not printed.
  void addCopy(const device::Function &copy, const device::Function &original);
  bool isCopy(const device::Function &kernel) const { return copies_.contains(&kernel); }
  /// As the PTX has it.
  std::string exported(const void *item) const;
  /// Whether a pattern of that name would mean a constant or a static, or hide what Rust needs.
  bool isReserved(llvm::StringRef name) const { return reserved_.contains(name); }

  std::string type(const device::Type &type) const;
  std::string length(const device::Type &array) const;

private:
  llvm::DenseMap<const void *, std::string> items_;
  llvm::StringMap<const device::Constant *> constants_;
  llvm::StringSet<> reserved_;
  llvm::DenseSet<const device::Function *> copies_;
  /// No unsigned 64-bit type but size_t is declared, so that all of them can be usize.
  bool hasSizesOnly_ = true;
};

} // namespace opencuda::migrate::rust
