// Gives device code the meaning that it has under nvcc, where C++ gives it none and LLVM would
// take advantage of that. docs/cuda-meaning.md lists the constructs.
#pragma once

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

/// Lets signed arithmetic wrap, except in addresses and loop counters, whose speed depends on the
/// promise that it does not. Variables must be in registers by now.
void wrapSignedArithmetic(llvm::Module &module);

/// For code that is not optimised.
void wrapAllSignedArithmetic(llvm::Module &module);

/// On a GPU a division by zero gives some value, and the kernel goes on. This keeps the optimiser
/// from learning anything about a divisor from its use.
void hideDivisors(llvm::Module &module);

/// While the optimiser runs, shows it each divisor that has proved not to be zero, and gives zero
/// to the unset variables that it could branch on.
void keepDoubtfulPaths(llvm::PassInstrumentationCallbacks &callbacks);

} // namespace opencuda::codegen::cuda
