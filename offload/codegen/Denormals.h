// Lets files that flush single-precision denormals share a program with files that keep them.
// LLVM has one setting for a whole module, which answers the math library's questions, and one for
// each function, which selects its instructions. Where files differ, the module's says "keep".
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <memory>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace opencuda::codegen {

bool flushesDenormals(const llvm::Module &module);
bool flushesDenormals(const llvm::Function &function);
void flushDenormals(llvm::Function &function);

/// If the units differ, moves each one's setting to its functions, so that they can be linked.
void keepDenormalModesApart(llvm::ArrayRef<std::unique_ptr<llvm::Module>> units);

/// Gives those of the program's `functions` that flush their own copies of the library routines
/// that they call. All else that `module` defines is taken for the library.
void copyLibraryForFlushing(llvm::Module &module, llvm::ArrayRef<llvm::Function *> functions);

} // namespace opencuda::codegen
