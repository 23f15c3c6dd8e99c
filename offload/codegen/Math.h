// The GPU has no libm: its functions come from the math library's bitcode.
#pragma once

#include <llvm/Support/Error.h>

namespace llvm {
class Module;
} // namespace llvm

namespace opencuda::codegen {

/// Links what `module` needs of the math library: its own names (`__nv_sinf`), plain libm names
/// (`sinf`), and the LLVM operations that no PTX instruction computes (`llvm.sin.f32`, `frem`).
llvm::Error linkMath(llvm::Module &module, const std::string &libraryPath);

/// Whether the front end left a product or a sum without the mark `contract`, as it does under
/// `#pragma STDC FP_CONTRACT OFF`.
bool restrictsFusion(const llvm::Module &module);

/// Gives that mark to the math library's products and sums, which were written to be fused.
void allowFusionInLibrary(llvm::Module &module);

/// For after the optimiser. LLVM fuses a product into a sum even where the rounded product has
/// other uses, which undoes the math library's error compensation. Like nvcc, we keep such products
/// apart.
void limitFusion(llvm::Module &module);

} // namespace opencuda::codegen
