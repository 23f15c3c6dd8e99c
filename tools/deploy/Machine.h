// This machine's devices, exactly as a program would see them.
#pragma once

#include "offload/abi/Survey.h"

#include <llvm/Support/Error.h>

namespace opencuda::deploy {

/// Asks the installed loader, so OPENCUDA_DEVICES and CUDA_VISIBLE_DEVICES apply. A driver that
/// does not work is not an error here, but the survey's `problem`.
llvm::Expected<loader::Survey> surveyMachine();

} // namespace opencuda::deploy
