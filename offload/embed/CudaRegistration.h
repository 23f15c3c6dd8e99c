// Registers relocatable CUDA code with the runtime. Each object has a function that registers its
// own kernels and variables, and a device link calls those of the objects that it covered, so one
// program can hold several device links.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class Constant;
class GlobalVariable;
class Module;
} // namespace llvm

namespace opencuda::embed {

/// Whether an offload entry is CUDA's and not OpenMP's.
bool isCudaEntry(const llvm::GlobalVariable &entry);

/// Replaces Clang's offload entries with the function of `object`.
void registerEntries(llvm::Module &host, llvm::ArrayRef<llvm::GlobalVariable *> entries,
                     llvm::StringRef object);

/// Adds a constructor that registers `fatbin` for those of `objects` that are in the program.
void registerCudaObjects(llvm::Module &host, llvm::Constant *fatbin,
                         llvm::ArrayRef<std::string> objects);

} // namespace opencuda::embed
