// New variables for one function, and expressions that the passes share.
#pragma once

#include "tools/migrate/model/Device.h"

#include <llvm/ADT/StringMap.h>

namespace opencuda::migrate::opencl {

class Locals {
public:
  Locals(const device::Module &module, const device::Function &function,
         std::deque<device::Variable> &storage);

  /// Its name gets a number if the function could mean something else by it.
  device::Variable &add(llvm::StringRef name, device::Type type);
  device::Variable &addConstant(llvm::StringRef name, device::Type type);
  /// If not, its declaration cannot move to an outer scope.
  bool hasUniqueName(const device::Variable &variable) const;
  /// Of a variable in `storage`.
  void makeNameUnique(const device::Variable &variable);

private:
  std::string claim(llvm::StringRef name);

  std::deque<device::Variable> &storage_;
  llvm::StringMap<unsigned> uses_;
};

device::Expression makeZero(const device::Type &type);
/// With no message: OpenCL's is the condition's text.
device::Expression makeAssert(device::Expression condition, Span place);

} // namespace opencuda::migrate::opencl
