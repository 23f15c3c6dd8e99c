// Which of Clang's flags a device pass must not get.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace opencuda {

/// Whether the flag hardens, instruments or vectorises host code, in a way that Clang would refuse
/// for a GPU or obey with calls that only the host has.
bool needsHost(llvm::StringRef flag);

/// Whether nvcc would keep the flag from kernels. Its device compiler gets only what the host's
/// preprocessor made, so even -funsigned-char and -fshort-enums leave device code alone.
bool isForHostCompiler(llvm::StringRef flag);

} // namespace opencuda
