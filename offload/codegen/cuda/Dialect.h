// Gives device code the meaning that it has under nvcc, where C++ gives it none and LLVM would
// take advantage of that. docs/cuda-meaning.md lists the constructs.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/ValueHandle.h>

#include <vector>

namespace llvm {
class Module;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace opencuda::codegen::cuda {

/// A `long double` has the host's format in memory, so that both sides can read it. This does its
/// arithmetic, and prints it, as a double.
void narrowLongDoubles(llvm::Module &module);

/// Makes conversions to integers, shifts, reads of a bool and allocations do what nvcc's
/// instructions do for any operand. It must see the code before anything has been folded.
void defineOperations(llvm::Module &module);

/// Aligns dynamic shared memory and local arrays so that they can be read as vectors, whatever
/// their declared type.
void alignForVectors(llvm::Module &module);

/// Lets all signed arithmetic wrap, and returns the operations that this has changed.
std::vector<llvm::WeakVH> wrapSignedArithmetic(llvm::Module &module);

/// Undoes that for addresses and loop counters, whose speed depends on it, and wherever it cannot
/// show. Variables must be in registers by now, and equal values merged.
void assumeNoOverflow(llvm::Module &module, llvm::ArrayRef<llvm::WeakVH> operations);

/// On a GPU a division by zero gives some value, and the kernel goes on. This keeps the optimiser
/// from learning anything about a divisor from its use.
void hideDivisors(llvm::Module &module);

/// While the optimiser runs, shows it each divisor that has proved not to be zero, and gives zero
/// to the unset variables that it could branch on.
void keepDoubtfulPaths(llvm::PassInstrumentationCallbacks &callbacks);

} // namespace opencuda::codegen::cuda
