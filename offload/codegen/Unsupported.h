// Operations that LLVM's back end has no instructions for, and would stop the compiler at.
#pragma once

#include "offload/codegen/Codegen.h"

namespace llvm {
class Module;
} // namespace llvm

namespace opencuda::codegen {

/// For optimised code. The error names each kind of operation once, with its function and line.
llvm::Error checkOperations(const llvm::Module &module, const Options &options);

} // namespace opencuda::codegen
