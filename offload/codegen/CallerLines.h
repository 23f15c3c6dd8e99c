// The source lines of code that was inlined from a library's header.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace opencuda::codegen {

/// Gives it the line of the user's call. LLVM's PTX does not say where code was inlined, so a
/// fault in atomicAdd would otherwise be traced to a header and no further.
void attributeToCallers(llvm::Module &module);

} // namespace opencuda::codegen
