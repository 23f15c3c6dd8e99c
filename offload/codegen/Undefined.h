// References to device functions and variables that nothing defines.
#pragma once

#include "offload/image/Image.h"

#include <llvm/Support/Error.h>

#include <map>
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace opencuda::codegen {

/// Defines what Clang puts in the virtual table for a pure or deleted function, as a trap.
void defineVirtualTraps(llvm::Module &module);

/// Users are noted before inlining hides them, and judged after dead code has gone.
class UndefinedSymbols {
public:
  explicit UndefinedSymbols(const llvm::Module &unoptimized);

  llvm::Error check(const llvm::Module &optimized, image::Model model) const;

private:
  std::map<std::string, std::string> users_;
};

} // namespace opencuda::codegen
