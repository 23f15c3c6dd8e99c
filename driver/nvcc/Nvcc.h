// opencuda-nvcc: the driver behind nvcc's command line.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace opencuda::nvcc {

/// Returns the exit status.
int run(llvm::ArrayRef<const char *> arguments);

} // namespace opencuda::nvcc
