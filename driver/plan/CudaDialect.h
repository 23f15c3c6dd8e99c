// Flags that give CUDA code the meaning that it has under nvcc, where C++ gives it none.
// docs/cuda-meaning.md lists the constructs.
#pragma once

#include "driver/options/Invocation.h"
#include "driver/plan/ClangLine.h"
#include "offload/image/Image.h"

namespace opencuda {

void addHostDialect(ClangLine &line, const Invocation &invocation);
void addDeviceDialect(ClangLine &line, image::Model model);

} // namespace opencuda
