// Carries out the steps of a plan.
#pragma once

#include "driver/plan/Plan.h"

namespace opencuda {

llvm::Error runStep(const step::Assemble &assemble);

/// Stops at the first that fails.
llvm::Error runSteps(llvm::ArrayRef<Step> steps);

} // namespace opencuda
