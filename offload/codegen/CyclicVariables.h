#pragma once

namespace llvm {
class Module;
}

namespace opencuda::codegen {

/// LLVM cannot write PTX for variables whose initialisers lead back to themselves, as those of a
/// circular list do. The pointers that close a cycle start as null, and a constructor that runs
/// before all others stores them.
void breakInitializerCycles(llvm::Module &module);

} // namespace opencuda::codegen
