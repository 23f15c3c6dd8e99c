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

/// Makes conversions to integers, shifts and reads of a bool do what nvcc's instructions do for any
/// operand. It must see the code before anything has been folded.
void defineOperations(llvm::Module &module);

/// Lets signed arithmetic wrap, except in addresses and loop counters, whose speed depends on the
/// promise that it does not. Variables must be in registers by now.
void wrapSignedArithmetic(llvm::Module &module);

/// For code that is not optimised.
void wrapAllSignedArithmetic(llvm::Module &module);

/// Keeps the optimiser from deleting a path because it divides by zero or tests an unset variable.
/// On a GPU either gives some value, and the kernel goes on.
void keepDoubtfulPaths(llvm::PassInstrumentationCallbacks &callbacks);

} // namespace opencuda::codegen::cuda
