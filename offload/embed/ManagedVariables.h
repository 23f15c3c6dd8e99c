// __managed__ variables. Clang has none for CUDA, so the prelude declares them as __device__
// variables in a section of their own, and these functions finish the job.
#pragma once

#include <llvm/Support/Error.h>

namespace llvm {
class Module;
}

namespace opencuda::embed {

/// Has the PTX declare each as managed.
void markManagedVariables(llvm::Module &device);

/// Sends the host's uses through a pointer, which the runtime sets when it loads the device code.
/// The module must already have its calls to __cudaRegisterVar.
llvm::Error redirectManagedVariables(llvm::Module &host);

} // namespace opencuda::embed
