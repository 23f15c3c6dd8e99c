// The ordering of atomic operations, by PTX's memory model.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace opencuda::codegen {

/// LLVM's back end drops the ordering and the scope of a read-modify-write that is one instruction.
/// This makes each that has an ordering a relaxed one between fences. It also deletes the fences
/// that are only for the compiler, so it must come after every pass that moves accesses.
void orderAtomics(llvm::Module &module);

} // namespace opencuda::codegen
