// opencuda-nvcc: the driver behind nvcc's command line.
#pragma once

#include "driver/options/Invocation.h"

namespace opencuda::nvcc {

/// What run() would build, with the macros that nvcc defines.
llvm::Expected<Invocation> translate(llvm::ArrayRef<const char *> arguments);

/// Returns the exit status.
int run(llvm::ArrayRef<const char *> arguments);

} // namespace opencuda::nvcc
