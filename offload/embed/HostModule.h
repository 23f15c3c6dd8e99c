// Puts device code into host code, with what registers it at start-up.
#pragma once

#include "offload/embed/DeviceUnit.h"

namespace llvm {
class Module;
}

namespace opencuda::embed {

/// Fills the empty fat binary that Clang's CUDA host pass registers. A source with no kernel and
/// no device variable has none, and is left as it is.
void embedFatbin(llvm::Module &host, llvm::StringRef fatbin);

/// Stores units for the link step.
llvm::Error embedDeviceUnits(llvm::Module &host, llvm::ArrayRef<DeviceUnit> units);

/// Registers the fat binary that the link step made, for all the offload entries of the program.
llvm::Error registerLinkedFatbin(llvm::Module &host, image::Model model, llvm::StringRef fatbin);

} // namespace opencuda::embed
