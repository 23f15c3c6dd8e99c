// The predefined macros by which a CUDA source tells nvcc from Clang.
#pragma once

#include "driver/plan/ClangLine.h"

namespace opencuda {

/// Libraries that see Clang's CUDA macros turn nvcc's features off. So a line that claims to be
/// nvcc's, by defining __NVCC__, shows Clang only as the host compiler. `generatesRegions` is for
/// OpenMP's device pass, which nvcc does not have and which programs know by __NVPTX__.
void hideClangsCudaMacros(ClangLine &line, bool generatesRegions);

} // namespace opencuda
