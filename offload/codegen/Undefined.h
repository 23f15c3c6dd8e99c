// References to device functions and variables that nothing defines.
#pragma once

#include "offload/image/Image.h"

#include <llvm/Support/Error.h>

#include <map>
#include <string>

namespace llvm {
class GlobalValue;
class Instruction;
class Module;
} // namespace llvm

namespace opencuda::codegen {

/// Defines as traps what C++ calls only once a program has gone wrong: pure and deleted virtual
/// functions, and the standard library's ways of throwing.
void defineTraps(llvm::Module &module);

/// The headers of the C library define some functions only for inlining, and the device has no
/// other copy to call if they are not inlined. This keeps them, all but vprintf, which is the
/// driver's.
void keepInlineDefinitions(llvm::Module &module);

/// Whether something uses it, and neither the module nor the GPU's driver defines it.
bool isUndefined(const llvm::GlobalValue &value);

/// For a message: its function or target region, and its line if the code has lines.
std::string placeOf(const llvm::Instruction &instruction);

/// Users are noted before inlining hides them, and judged after dead code has gone.
class UndefinedSymbols {
public:
  explicit UndefinedSymbols(const llvm::Module &unoptimized);

  llvm::Error check(const llvm::Module &optimized, image::Model model) const;

private:
  std::map<std::string, std::string> users_;
};

} // namespace opencuda::codegen
