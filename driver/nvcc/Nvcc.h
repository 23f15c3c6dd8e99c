// opencuda-nvcc: the driver behind nvcc's command line.
#pragma once

#include "driver/options/Invocation.h"

namespace opencuda::nvcc {

/// What run() would build, with the macros that nvcc defines.
llvm::Expected<Invocation> translate(llvm::ArrayRef<const char *> arguments);

/// Returns the exit status.
int run(llvm::ArrayRef<const char *> arguments);

/// Whether a command line of opencuda's is one that `opencuda-nvcc -dryrun` listed, and so for
/// run().
bool isReplay(llvm::ArrayRef<const char *> arguments);

/// The name under which the mirror of the toolkit links to this program, for runHostLink().
inline constexpr const char *hostLinkName = "opencuda-link";

/// `program` is the path of that link.
int runHostLink(llvm::StringRef program, llvm::ArrayRef<const char *> arguments);

} // namespace opencuda::nvcc
