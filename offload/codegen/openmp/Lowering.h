// Turns the OpenMP constructs in Clang's device code into plain GPU code that calls our runtime.
#pragma once

#include "offload/codegen/Backend.h"
#include "offload/codegen/Passes.h"

namespace opencuda::codegen::openmp {

/// Needs the whole program in `module`. Prints the remarks of -Rpass=offload.
void lower(llvm::Module &module, const Backend &backend, const PassRunner &passes,
           const Options &options);

/// Links what the lowered program needs of the device runtime.
llvm::Error linkRuntime(llvm::Module &module, const Backend &backend, const PassRunner &passes,
                        const Options &options);

/// For after the optimiser. An atomic instruction faults on a thread's own stack, where OpenMP
/// allows one, so each that might point there gets a plain alternative.
void guardLocalAtomics(llvm::Module &module);

} // namespace opencuda::codegen::openmp
