#pragma once

#include "driver/plan/Planner.h"

namespace opencuda {

/// For -save-temps: copies every stage that the build reached out of its scratch folder, named
/// after its source or, from the link on, after the program.
llvm::Error keepTemporaries(const BuildContext &context, const Plan &plan);

/// Whether the build writes this file as its program, an object or a dependency rule.
bool isOutput(const Invocation &invocation, const Plan &plan, llvm::StringRef file);

/// A file that is written beside the outputs can be, and replaces neither those nor an input.
llvm::Error checkSideOutput(const Invocation &invocation, const Plan &plan, llvm::StringRef file);

} // namespace opencuda
