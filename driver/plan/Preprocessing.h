// The jobs for -E and -M. Each covers every pass over a source, since make and compiler caches
// decide by them whether its object is up to date.
#pragma once

#include "driver/plan/PassLines.h"

namespace opencuda {

/// Adds a job for each pass to `plan`, and the steps that follow them to `last`. `stem` starts the
/// name of each intermediate file.
llvm::Error planPreprocessing(BuildContext &context, Plan &plan, const Source &source,
                              PassLines &lines, const std::string &stem, Job &last);

} // namespace opencuda
