#pragma once

#include "driver/plan/Planner.h"

namespace opencuda {

/// Writes a tar archive with the build's sources, the user's headers, the files on the link line,
/// and a script that repeats the command on them. `plan` is the build's first. Returns its path.
llvm::Expected<std::string> writeReproducer(const BuildContext &context, const Plan &plan);

} // namespace opencuda
