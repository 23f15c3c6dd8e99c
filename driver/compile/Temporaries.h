#pragma once

#include "driver/plan/Planner.h"

namespace opencuda {

/// For -save-temps: copies every stage that the build reached out of its scratch folder, named
/// after its source or, from the link on, after the program.
llvm::Error keepTemporaries(const BuildContext &context);

} // namespace opencuda
