// `opencuda inspect`: the GPU code in a file, and the GPUs that it runs on.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace opencuda::inspect {

/// `args` are those after the subcommand's name. Returns the exit status.
int run(llvm::ArrayRef<const char *> args);

} // namespace opencuda::inspect
