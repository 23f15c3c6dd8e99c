// Flags that are meant for the host's compiler, which is g++ in most builds and Clang here.
#pragma once

#include "driver/nvcc/Translation.h"

namespace opencuda::nvcc {

/// Adds what one word of g++'s means to Clang.
void addHostFlag(Request &request, llvm::StringRef flag);

} // namespace opencuda::nvcc
