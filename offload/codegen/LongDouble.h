// Device code has the host's `long double`, x87's 80-bit format, which the GPU lacks.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace opencuda::codegen {

/// Computes the logarithms and square roots of constants, as LLVM does for other types only.
/// std::generate_canonical takes two logarithms for each random number. True if there were any.
bool foldLongDoubleCalls(llvm::Module &module);

/// Turns arithmetic into calls of runtime/device/LongDouble.cpp, and leaves what that lacks.
void callLongDoubleRoutines(llvm::Module &module);

/// Once no arithmetic is left: makes each such value, and each __float128, a 128-bit integer. The
/// back end can neither pass the first to a function nor write either in an array's initialiser.
void storeWideFloatsAsIntegers(llvm::Module &module);

} // namespace opencuda::codegen
