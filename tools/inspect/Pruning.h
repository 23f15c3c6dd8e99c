// Drops the images that a set of GPUs would never use.
#pragma once

#include "tools/inspect/Requirement.h"

namespace opencuda::inspect {

/// The images that the GPUs would choose, and the PTX that would stand in for those.
std::vector<const Entry *> imagesToKeep(const Module &module, llvm::ArrayRef<Gpu> gpus);

/// `file` is a fatbin, an object, an archive, or a file that holds OpenCUDA's linked code, and
/// readContents() accepts it.
llvm::Expected<std::string> pruneFile(llvm::MemoryBufferRef file, llvm::ArrayRef<Gpu> gpus);

} // namespace opencuda::inspect
