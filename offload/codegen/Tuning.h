// What nvcc does for the GPU's memory system and LLVM does not. These run on optimised code.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace opencuda::codegen {

/// Gives a small copy, such as that of a float4, the widest loads that its alignment allows, all
/// before its first store. LLVM would move eight bytes at a time, and wait for each.
void widenSmallCopies(llvm::Module &module);

/// LLVM shortens `(x & ~7) + 7` to `x | 7`, which hides that the last of eight elements lies beside
/// the others. This undoes it.
void restoreLastOffsets(llvm::Module &module);

/// Unrolls the grid-stride loops whose loads can then overlap. LLVM leaves them alone, as counting
/// their iterations takes a division.
void unrollStridedLoops(llvm::Module &module);

/// Obeys `#pragma unroll N` where LLVM did not: it gives no remainder to a loop with a barrier, a
/// shuffle or assembly. Here each copy of the body keeps the loop's test.
void meetUnrollCounts(llvm::Module &module);

} // namespace opencuda::codegen
