// The constructors that tell the runtime of OpenMP device code.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <set>
#include <string>

namespace llvm {
class Constant;
class Module;
} // namespace llvm

namespace opencuda::embed {

/// For a whole program or shared library, whose every entry `fatbin` serves.
void registerAllRegions(llvm::Module &host, llvm::Constant *fatbin);

/// For a part of one. `entries` are the symbols of its rows in Clang's table, and the link may lack
/// some. The linker runs the constructor only if it keeps `key`.
void registerSomeRegions(llvm::Module &host, llvm::Constant *fatbin,
                         const std::set<std::string> &entries, llvm::Constant *key);

} // namespace opencuda::embed
