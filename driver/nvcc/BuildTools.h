// What build tools read from nvcc, and what we do about the way in which each then uses it.
#pragma once

#include "driver/nvcc/HostCompiler.h"
#include "driver/nvcc/Translation.h"
#include "driver/toolkit/Toolkit.h"

namespace opencuda::nvcc {

/// Marks a word of opencuda's command line as one of nvcc's. See printReplay().
inline constexpr llvm::StringRef wrappedWord = "--nvcc=";

/// The lines of `nvcc -v` from which CMake learns the toolkit, the default architecture, and how
/// to link.
llvm::Error printSettings(const Toolkit &toolkit, const Invocation &invocation,
                          const HostCompiler &host);

/// sccache does not run nvcc, but the commands that `nvcc -dryrun` lists. This lists one that does
/// the whole compilation, in the form of Clang's, which sccache then caches.
void printReplay(const Invocation &invocation);

/// CMake's FindCUDA module links the runtime of the toolkit that it found, whichever compiler it
/// is given. If that is NVIDIA's, this has the object forward its calls to ours.
llvm::Error forwardIfFoundElsewhere(Request &request, const Invocation &invocation,
                                    const Toolkit &toolkit);

} // namespace opencuda::nvcc
