// Flags that give device code the meaning that it has under nvcc, where C++ gives it none.
#pragma once

#include "driver/plan/ClangLine.h"

namespace opencuda {

void addDeviceDialect(ClangLine &line);

} // namespace opencuda
