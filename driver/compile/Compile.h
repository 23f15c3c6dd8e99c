#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace opencuda::compile {

/// The compiler: `arguments` follow the program's name. Returns the exit status.
int run(llvm::ArrayRef<const char *> arguments);

} // namespace opencuda::compile
