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

/// Defines as traps what C++ calls only once a program has gone wrong: pure and deleted virtual
/// functions, and the standard library's ways of throwing.
void defineTraps(llvm::Module &module);

/// Users are noted before inlining hides them, and judged after dead code has gone.
class UndefinedSymbols {
public:
  explicit UndefinedSymbols(const llvm::Module &unoptimized);

  llvm::Error check(const llvm::Module &optimized, image::Model model) const;

private:
  std::map<std::string, std::string> users_;
};

} // namespace opencuda::codegen
